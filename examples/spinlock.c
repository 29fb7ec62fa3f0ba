// A test-and-set lock keeps two threads from updating a counter at once.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int locked;
static int counter;

static void lock(void) {
    while (atomic_exchange_explicit(&locked, 1, memory_order_acquire)) {
    }
}

static void unlock(void) {
    atomic_store_explicit(&locked, 0, memory_order_release);
}

static void *worker(void *unused) {
    lock();
    counter++;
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
