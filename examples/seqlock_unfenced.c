// The reader of this sequence lock lacks its acquire fence, so it can see half of a new value and
// still the old sequence number. That takes Arm or a compiler's reordering: only RC11 finds it.
// expect: sc=verified tso=verified rc11=assertion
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
        assert(copy[0] == copy[1]); // BUG
    }
    pthread_join(thread, NULL);
}
