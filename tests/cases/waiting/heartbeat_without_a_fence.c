// A waiter stores the same value in each lap, with no fence, beside a thread that goes round.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static atomic_int alive, done, beat;

static void* wait_for_end(void* unused) {
    while (!atomic_load_explicit(&done, memory_order_relaxed)) {
        atomic_store_explicit(&alive, 1, memory_order_relaxed);
    }
    return unused;
}

static void* watch(void* unused) {
    while (!alive) {
        beat ^= 1;
    }
    done = 1;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, wait_for_end, NULL);
    pthread_create(&threads[1], NULL, watch, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
