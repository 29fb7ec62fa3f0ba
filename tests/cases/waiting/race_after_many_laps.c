// The race needs a waiter to have gone round forty times while the other waits too.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int phase;
static int shared;

static void* count(void* unused) {
    for (int lap = 0; phase < 2; lap = (lap + 1) % 41) {
        if (lap == 40 && phase == 1) {
            shared = 1;
        }
    }
    return unused;
}

static void* write_once(void* unused) {
    atomic_store_explicit(&phase, 1, memory_order_relaxed);
    shared = 2;
    phase = 2;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, count, NULL);
    pthread_create(&threads[1], NULL, write_once, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
