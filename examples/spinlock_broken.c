// spinlock.c with its test and its set as two steps: both threads can see the lock free.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int locked;
static int counter;

static void lock(void) {
    while (atomic_load_explicit(&locked, memory_order_acquire)) {
    }
    atomic_store_explicit(&locked, 1, memory_order_relaxed);
}

static void unlock(void) {
    atomic_store_explicit(&locked, 0, memory_order_release);
}

static void *worker(void *unused) {
    lock();
    counter++; // BUG
    unlock();
    return unused;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, worker, NULL);
    pthread_create(&second, NULL, worker, NULL);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    assert(counter == 2);
}
