// A thread that has already ended cannot be named.
// expect: sc=assertion tso=assertion rc11=assertion
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>

static void* run(void* unused) {
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    assert(pthread_setname_np(thread, "worker") == 0); // BUG
    pthread_join(thread, NULL);
}
