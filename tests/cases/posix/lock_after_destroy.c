// A thread locks a mutex that was destroyed.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void* work(void* unused) {
    pthread_mutex_lock(&lock); // BUG
    return unused;
}

int main(void) {
    pthread_mutex_destroy(&lock);
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_join(threads[0], NULL);
}
