// A thread's argument and its result both carry a value that the schedule decides.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int level;

static void* counter(void* arg) {
    for (int i = 1; i <= 4; i++)
        atomic_store(&level, i);
    return NULL;
}

static void* doubler(void* arg) {
    return (void*)(2 * (long)arg);
}

int main(void) {
    pthread_t counting, doubling;
    void* result;
    pthread_create(&counting, NULL, counter, NULL);
    pthread_create(&doubling, NULL, doubler, (void*)(long)atomic_load(&level));
    pthread_join(doubling, &result);
    assert((long)result != 6);  // BUG
    return 0;
}
