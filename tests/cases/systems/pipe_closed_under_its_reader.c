// Closing the end that a thread reads from does not wake it.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2];

static void* work(void* unused) {
    char byte;
    return (void*)read(ends[0], &byte, 1); // BUG
}

int main(void) {
    assert(pipe(ends) == 0);
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    close(ends[0]);
    pthread_join(thread, 0); // BUG
}
