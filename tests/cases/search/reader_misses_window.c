// The reader writes nothing, and is stuck only if it misses the time in which the gate is open.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static atomic_int open, enough;

static void* reader(void* arg) {
    while (!open) {  // BUG
    }
    return arg;
}

static void* keeper(void* arg) {
    open = 1;
    while (!enough) {
    }
    open = 0;
    return arg;
}

static void* timer(void* arg) {
    enough = 1;
    return arg;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], 0, reader, 0);
    pthread_create(&threads[1], 0, keeper, 0);
    pthread_create(&threads[2], 0, timer, 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], 0);
    }
}
