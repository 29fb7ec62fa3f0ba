// A relaxed store of the value that is there still ends a release sequence.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int flag, go, done;
static int data;

static void* producer(void* arg) {
    data = 1;
    atomic_store_explicit(&flag, 1, memory_order_release);
    return NULL;
}

static void* refresher(void* arg) {
    while (!atomic_load_explicit(&go, memory_order_relaxed))
        if (atomic_load_explicit(&flag, memory_order_relaxed))
            atomic_store_explicit(&flag, 1, memory_order_relaxed);
    atomic_store_explicit(&done, 1, memory_order_relaxed);
    return NULL;
}

static void* consumer(void* arg) {
    atomic_store_explicit(&go, 1, memory_order_relaxed);
    if (atomic_load_explicit(&done, memory_order_relaxed) &&
        atomic_load_explicit(&flag, memory_order_acquire))
        return (void*)(long)data;
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, producer, NULL);
    pthread_create(&threads[1], NULL, consumer, NULL);
    pthread_create(&threads[2], NULL, refresher, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
