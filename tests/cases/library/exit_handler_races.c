// An exit handler runs while a thread that nobody joined still writes.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdlib.h>

static int total;

static void reset(void) { total = 0; }

static void* add(void* unused) {
    total++; // BUG
    return unused;
}

int main(void) {
    pthread_t thread;
    atexit(reset);
    pthread_create(&thread, NULL, add, NULL);
}
