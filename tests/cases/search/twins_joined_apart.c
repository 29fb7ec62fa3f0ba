// expect: sc=assertion tso=assertion rc11=assertion
// The workers are identical, but main looks between its joins, so it can tell them apart.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int done;

static void *worker(void *arg) {
    atomic_store(&done, atomic_load(&done) + 1);
    return arg;
}

int main(void) {
    pthread_t a, b, c;
    pthread_create(&a, NULL, worker, NULL);
    pthread_create(&b, NULL, worker, NULL);
    pthread_create(&c, NULL, worker, NULL);
    pthread_join(b, NULL);
    int early = atomic_load(&done);
    pthread_join(a, NULL);
    pthread_join(c, NULL);
    assert(!(early == 2 && atomic_load(&done) == 1));  // BUG
}
