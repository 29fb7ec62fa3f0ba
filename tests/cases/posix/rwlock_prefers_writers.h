// One thread reads, perhaps recursively, while two write.
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static int value;

static void* write_once(void* deadline) {
    int error =
        deadline ? pthread_rwlock_timedwrlock(&lock, deadline) : pthread_rwlock_wrlock(&lock);
    if (error == 0) {
        value++;
        pthread_rwlock_unlock(&lock);
    }
    return NULL;
}

int main(void) {
    static struct timespec deadline;
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, write_once, &deadline);
#ifndef TRIES_AGAIN
    pthread_create(&threads[1], NULL, write_once, NULL);
#endif
    pthread_rwlock_rdlock(&lock);
    int seen = value;
#if defined READS_AGAIN
    pthread_rwlock_rdlock(&lock);
    pthread_rwlock_unlock(&lock);
#elif defined TRIES_AGAIN
    assert(pthread_rwlock_tryrdlock(&lock) == 0);
    return 0;
#endif
    assert(value == seen);
    pthread_rwlock_unlock(&lock);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    pthread_rwlock_destroy(&lock);
}
