// expect: sc=assertion tso=assertion rc11=assertion
// The store comes before the join, but not on every path, so the initial value may remain.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int phase, result;

static void *worker(void *arg) {
    int seen = atomic_load(&phase);
    if (seen != 3) {
        atomic_store(&result, seen + 1);
    }
    return arg;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    for (int step = 1; step < 6; step++) {
        atomic_store(&phase, step);
    }
    pthread_join(thread, NULL);
    assert(atomic_load(&result) != 0);  // BUG
}
