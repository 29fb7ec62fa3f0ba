// A wide atomic publishes plain data to a spinning reader, through a relaxed update in between.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#ifndef STORE_ORDER
#define STORE_ORDER memory_order_release
#endif
#ifndef LOAD_ORDER
#define LOAD_ORDER memory_order_acquire
#endif

struct view {
    char hops;
    long* start;
    int length;
};

static _Atomic struct view current;
static long payload;

static void* publish(void* unused) {
    payload = 9;
    atomic_store_explicit(&current, ((struct view){1, &payload, 1}), STORE_ORDER);
    return unused;
}

static void* forward(void* unused) {
    struct view first = {1, &payload, 1}, second = {2, &payload, 2};
    while (atomic_load_explicit(&current, memory_order_relaxed).hops != first.hops) {
    }
#ifdef FORWARDS_BY_STORE
    atomic_store_explicit(&current, second, memory_order_relaxed);
#else
    assert(atomic_exchange_explicit(&current, second, memory_order_relaxed).length == 1);
#endif
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, publish, NULL);
    pthread_create(&threads[1], NULL, forward, NULL);
    struct view seen;
    do {
        seen = atomic_load_explicit(&current, memory_order_relaxed);
        assert(seen.hops == seen.length);
    } while (seen.hops != 2);
    atomic_thread_fence(LOAD_ORDER);
    assert(*seen.start == 9);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
