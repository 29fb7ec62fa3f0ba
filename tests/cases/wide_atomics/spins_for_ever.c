// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static _Atomic struct triple { long a, b, c; } shared;

static void* publish(void* unused) {
    shared = (struct triple){1, 1, 0};
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, publish, NULL);
    while (atomic_load(&shared).c == 0) {  // BUG
    }
}
