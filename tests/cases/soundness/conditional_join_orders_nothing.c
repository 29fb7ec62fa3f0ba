// A join on one path must not let a load after the paths meet fold to the joined thread's store.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int level, result;

static void* counter(void* arg) {
    for (int i = 1; i <= 4; i++)
        atomic_store(&level, i);
    return NULL;
}

static void* worker(void* arg) {
    atomic_store(&result, 1);
    return NULL;
}

int main(void) {
    pthread_t counting, working;
    pthread_create(&working, NULL, worker, NULL);
    pthread_create(&counting, NULL, counter, NULL);
    int seen = atomic_load(&level);
    if (seen < 3)
        pthread_join(working, NULL);
    assert(atomic_load(&result) | (seen == 4));  // BUG
    return 0;
}
