// A fence after the relaxed load orders the allocation before the read.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(atomic_int*) published;
static atomic_int late;

static void* producer(void* arg) {
    atomic_store_explicit(&published, calloc(1, sizeof(atomic_int)), memory_order_release);
    atomic_store_explicit(&late, 1, memory_order_release);
    return arg;
}

static void* consumer(void* arg) {
    atomic_load_explicit(&late, memory_order_relaxed);
    atomic_int* counter = atomic_load_explicit(&published, memory_order_relaxed);
    atomic_thread_fence(memory_order_acquire);
    if (counter)
        assert(atomic_load(counter) == 0);
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, producer, NULL);
    pthread_create(&threads[1], NULL, consumer, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    free(published);
    return 0;
}
