// A late wake-up finds the pipe closed, and nothing ignores SIGPIPE.
// expect: sc=crash rc11=crash
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2];

static void* wake(void* unused) {
    return (void*)write(ends[1], "x", 1); // BUG
}

int main(void) {
    assert(pipe(ends) == 0);
    pthread_t thread;
    pthread_create(&thread, 0, wake, 0);
    close(ends[0]);
    pthread_join(thread, 0);
}
