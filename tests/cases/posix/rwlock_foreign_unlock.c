// A thread releases another's read lock.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;

static void* release(void* unused) {
    pthread_rwlock_unlock(&lock); // BUG
    return unused;
}

int main(void) {
    pthread_rwlock_rdlock(&lock);
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, release, NULL);
    pthread_join(threads[0], NULL);
}
