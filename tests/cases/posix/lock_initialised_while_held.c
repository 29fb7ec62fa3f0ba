// Initialising a mutex does not release it.
// expect: sc=lock-misuse rc11=lock-misuse
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

int main(void) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_init(&mutex, NULL);  // BUG
    pthread_mutex_unlock(&mutex);
    return 0;
}
