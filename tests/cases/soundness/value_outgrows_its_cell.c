// The failing value has a bit that no earlier run sets, and reaches the check through two cells.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_long source, relay, sink;

static void* counter(void* arg) {
    for (int i = 1; i <= 3; i++)
        atomic_store(&source, i);
    return NULL;
}

static void* shifter(void* arg) {
    atomic_store(&relay, atomic_load(&source) << 40);
    return NULL;
}

static void* negator(void* arg) {
    atomic_store(&sink, -atomic_load(&relay));
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, negator, NULL);
    pthread_create(&threads[1], NULL, shifter, NULL);
    pthread_create(&threads[2], NULL, counter, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    assert(atomic_load(&sink) != -(2L << 40));  // BUG
    return 0;
}
