// Only the read would order the data, and select alone does not.
// expect: sc=data-race rc11=data-race
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <sys/select.h>
#include <unistd.h>

static int ends[2], data;

static void* send(void* unused) {
    data = 1; // BUG
    return (void*)write(ends[1], "x", 1);
}

int main(void) {
    assert(pipe(ends) == 0);
    pthread_t thread;
    pthread_create(&thread, 0, send, 0);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(ends[0], &readable);
    assert(select(ends[0] + 1, &readable, 0, 0, 0) == 1);
    return data; // BUG
}
