// Only a join that succeeds orders the thread's work.
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>

static int results[2];

static void* work(void* result) {
    *(int*)result = 1;
    return result;
}

int main(void) {
    const struct timespec deadline = {1L << 40};
    pthread_t threads[2];
    void* result;
    pthread_create(&threads[0], NULL, work, &results[0]);
    pthread_create(&threads[1], NULL, work, &results[1]);
    while (pthread_tryjoin_np(threads[0], &result) == EBUSY) {
    }
    assert(*(int*)result == 1);
    int error = pthread_timedjoin_np(threads[1], NULL, &deadline);
#if defined JOINS_AGAIN
    pthread_join(threads[1], NULL);
#elif !defined IGNORES_TIMEOUT
    if (error == ETIMEDOUT) {
        pthread_join(threads[1], NULL);
    }
#endif
    return results[1];
}
