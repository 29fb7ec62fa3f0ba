// All threads count their failed attempts in one counter that nobody reads.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;
static atomic_ulong collisions;

static void* work(void* unused) {
    while (atomic_exchange(&gate, 1)) {
        atomic_fetch_add_explicit(&collisions, 1, memory_order_relaxed);
    }
    total++;
    gate = 0;
    return unused;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, work, NULL);
    pthread_create(&threads[2], NULL, work, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(total == 3);
}
