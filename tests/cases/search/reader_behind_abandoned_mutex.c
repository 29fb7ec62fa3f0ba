// expect: sc=deadlock tso=deadlock rc11=deadlock
// The reader nests nothing, but may come after a thread that has ended with the mutex.
#include <pthread.h>
#include <stddef.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *reader(void *arg) {
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *keeper(void *arg) {
    pthread_mutex_lock(&lock);
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, reader, NULL);
    pthread_create(&b, NULL, keeper, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
}
