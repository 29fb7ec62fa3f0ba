// expect: sc=assertion tso=assertion rc11=assertion
// The workers' code is symmetric, but the order of their nodes' addresses is not.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { THREADS = 3 };

static long nodes[THREADS];
static long *_Atomic latest;
static atomic_int descents;

static void *worker(void *arg) {
    long *own = arg;
    long *before = atomic_exchange(&latest, own);
    atomic_fetch_add(&descents, before > own);
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        pthread_create(&threads[i], NULL, worker, &nodes[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(atomic_load(&descents) != THREADS - 1);  // BUG
}
