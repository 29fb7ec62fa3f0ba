// getenv takes no lock.
// expect: sc=data-race|use-after-free rc11=data-race|use-after-free
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

static void* look(void* unused) {
    return getenv("LEVEL"); // BUG
}

int main(void) {
    setenv("HOME", "/", 1);
    pthread_t thread;
    pthread_create(&thread, 0, look, 0);
    setenv("OTHER", "1", 1); // BUG
    pthread_join(thread, 0);
}
