// A thread that waits on a closed end is woken by a write, and lets go of it when it returns or is
// cancelled. No data follows the end of a pipe.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static int ends[2];

static void* read_once(void* unused) {
    char byte;
    read(ends[0], &byte, 1);
    return unused;
}

static void* poll_once(void* unused) {
    poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, -1);
    return unused;
}

static void* write_once(void* unused) {
    write(ends[1], "x", 1);
    return unused;
}

static void close_under(void* (*wait)(void*), int cancels) {
    pipe(ends);
    pthread_t thread;
    pthread_create(&thread, 0, wait, 0);
    close(ends[0]);
    if (cancels) {
        pthread_cancel(thread);
    } else {
        write(ends[1], "x", 1);
    }
    pthread_join(thread, 0);
    assert(write(ends[1], "x", 1) == -1 && errno == EPIPE);
}

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    for (int cancels = 0; cancels < 2; cancels++) {
        close_under(read_once, cancels);
        close_under(poll_once, cancels);
    }

    pipe(ends);
    pthread_t writer;
    pthread_create(&writer, 0, write_once, 0);
    close(ends[1]);
    char byte;
    int was_at_end = read(ends[0], &byte, 1) == 0;
    pthread_join(writer, 0);
    assert(!was_at_end || read(ends[0], &byte, 1) == 0);
}
