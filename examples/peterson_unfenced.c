// Peterson's lock with release stores. It is right under SC, and wrong on x86: each thread can read
// the other's flag while its own stores are still buffered. -DFENCED repairs it.
// expect: sc=verified tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int wants[2], turn, inside;

static void lock(int me) {
    atomic_store_explicit(&wants[me], 1, memory_order_release);
    atomic_store_explicit(&turn, !me, memory_order_release);
#ifdef FENCED
    atomic_thread_fence(memory_order_seq_cst);
#endif
    while (wants[!me] && turn != me) {
    }
}

static void *worker(void *id) {
    int me = id != NULL;
    lock(me);
    assert(inside++ == 0); // BUG
    inside--;
    atomic_store_explicit(&wants[me], 0, memory_order_release);
    return NULL;
}

int main(void) {
    pthread_t first, second;
    pthread_create(&first, NULL, worker, NULL);
    pthread_create(&second, NULL, worker, &second);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
}
