// After pthread_exit in main, exit handlers wait for the last thread.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int finished;

static void summary(void) {
    assert(finished == 2);
}

static void* child(void* unused) {
    finished++;
    return unused;
}

static void* parent(void* unused) {
    pthread_t thread;
    pthread_create(&thread, NULL, child, NULL);
    finished++;
    return unused;
}

int main(void) {
    atexit(summary);
    pthread_t thread;
    pthread_create(&thread, NULL, parent, NULL);
    pthread_exit(NULL);
}
