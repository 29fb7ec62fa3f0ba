// expect: sc=assertion tso=assertion rc11=assertion
// The workers are identical, but only the first can see the flag clear.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int flag, misses;

static void *worker(void *arg) {
    if (!atomic_load(&flag))
        atomic_fetch_add(&misses, 1);
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, worker, NULL);
    atomic_store(&flag, 1);
    pthread_create(&b, NULL, worker, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    assert(atomic_load(&misses) == 0);  // BUG
}
