// Both waiters store to one count. No fence comes before those stores, so they publish nothing, and
// need no room in a buffer.
// expect: tso=verified rc11=verified
// flags: --engine search
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_uint contention, ready;
static int data;

static void* await(void* unused) {
    while (!atomic_load_explicit(&ready, memory_order_relaxed)) {
        const unsigned seen = atomic_load_explicit(&contention, memory_order_relaxed);
        atomic_store_explicit(&contention, seen + 1, memory_order_relaxed);
    }
    atomic_thread_fence(memory_order_acquire);
    assert(data == 1);
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, await, NULL);
    pthread_create(&threads[1], NULL, await, NULL);
    data = 1;
    atomic_store_explicit(&ready, 1, memory_order_release);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
