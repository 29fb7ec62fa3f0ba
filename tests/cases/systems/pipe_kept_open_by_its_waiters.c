// A blocked read and a blocked poll each keep a pipe's end open, so both writes can succeed.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static int read_pipe[2], polled_pipe[2];

static void* read_once(void* unused) {
    char byte;
    read(read_pipe[0], &byte, 1);
    return unused;
}

static void* poll_once(void* unused) {
    poll(&(struct pollfd){.fd = polled_pipe[0], .events = POLLIN}, 1, -1);
    return unused;
}

static int writes_after_close(const int* ends) {
    close(ends[0]);
    return write(ends[1], "x", 1) == 1;
}

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    pipe(read_pipe);
    pipe(polled_pipe);
    pthread_t reader, poller;
    pthread_create(&reader, 0, read_once, 0);
    pthread_create(&poller, 0, poll_once, 0);
    assert(!(writes_after_close(read_pipe) && writes_after_close(polled_pipe))); // BUG
}
