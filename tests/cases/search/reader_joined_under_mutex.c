// expect: sc=deadlock tso=deadlock rc11=deadlock
// The reader nests nothing, but main may wait for it while holding its mutex.
#include <pthread.h>
#include <stddef.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *reader(void *arg) {
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    return arg;
}

static void *idler(void *arg) {
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, reader, NULL);
    // This delay lets the first run get through.
    pthread_create(&b, NULL, idler, NULL);
    pthread_join(b, NULL);
    pthread_mutex_lock(&lock);
    pthread_join(a, NULL);
    pthread_mutex_unlock(&lock);
}
