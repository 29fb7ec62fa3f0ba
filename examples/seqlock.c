// A sequence lock: a reader takes a copy without writing anything, and keeps it if no writer came
// between. Each of the two fences is needed on Arm, and neither on x86.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

static atomic_uint sequence, low, high;

static void publish(unsigned value) {
    unsigned even = atomic_load_explicit(&sequence, memory_order_relaxed);
    atomic_store_explicit(&sequence, even + 1, memory_order_relaxed);
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&low, value, memory_order_relaxed);
    atomic_store_explicit(&high, value, memory_order_relaxed);
    atomic_store_explicit(&sequence, even + 2, memory_order_release);
}

static bool try_copy(unsigned copy[2]) {
    unsigned before = atomic_load_explicit(&sequence, memory_order_acquire);
    copy[0] = atomic_load_explicit(&low, memory_order_relaxed);
    copy[1] = atomic_load_explicit(&high, memory_order_relaxed);
    atomic_thread_fence(memory_order_acquire);
    unsigned after = atomic_load_explicit(&sequence, memory_order_relaxed);
    return before == after && before % 2 == 0;
}

static void *writer(void *unused) {
    publish(7);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, writer, NULL);
    unsigned copy[2];
    if (try_copy(copy)) {
        assert(copy[0] == copy[1]);
    }
    pthread_join(thread, NULL);
}
