// The exchange acquires only if it succeeds, and the reader goes on either way.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int flag;
static volatile int data;

static void* writer(void* arg) {
    data = 1;  // BUG
    atomic_store_explicit(&flag, 1, memory_order_release);
    return arg;
}

static void* reader(void* arg) {
    while (!atomic_load_explicit(&flag, memory_order_relaxed)) {
    }
    int expected = 1;
    atomic_compare_exchange_strong_explicit(&flag, &expected, 1, memory_order_acquire,
                                            memory_order_relaxed);
    return data ? arg : 0;  // BUG
}

static void* spoiler(void* arg) {
    while (!atomic_load_explicit(&flag, memory_order_relaxed)) {
    }
    atomic_fetch_add_explicit(&flag, 1, memory_order_relaxed);
    return arg;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], 0, writer, 0);
    pthread_create(&threads[1], 0, reader, 0);
    pthread_create(&threads[2], 0, spoiler, 0);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], 0);
    }
}
