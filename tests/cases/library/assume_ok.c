// An assumption discards the runs in which it is false.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

void __VERIFIER_assume(int);

static atomic_int level;

static void* raise_level(void* unused) {
    level = 5;
    level = 100;
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, raise_level, NULL);
    int seen = level;
    __VERIFIER_assume(seen > 0);
    assert(seen >= 5);
    pthread_join(threads[0], NULL);
}
