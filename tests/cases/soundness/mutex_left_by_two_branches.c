// Each branch is harmless either way; one combination ends the thread with the mutex held.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int level;

static void* counter(void* arg) {
    for (int i = 1; i <= 6; i++)
        atomic_store(&level, i);
    return NULL;
}

static void* leaker(void* arg) {
    int seen = atomic_load(&level);
    if (seen)
        pthread_mutex_lock(&mutex);
    if ((seen != 0) & (seen != 3))
        pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, leaker, NULL);
    pthread_create(&threads[1], NULL, counter, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    pthread_mutex_lock(&mutex);
    return 0;
}
