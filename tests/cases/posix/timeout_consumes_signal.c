// A waiter that times out may have taken the only signal, and this one does not pass it on.
// expect: sc=deadlock rc11=deadlock
// flags: --spurious-wakeups
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t filled = PTHREAD_COND_INITIALIZER;
static int ready;

static void* impatient(void* arg) {
    pthread_mutex_lock(&mutex);
    if (!ready && pthread_cond_timedwait(&filled, &mutex, &(struct timespec){0}) == 0)
        pthread_cond_signal(&filled);
    pthread_mutex_unlock(&mutex);
    return arg;
}

static void* patient(void* arg) {
    pthread_mutex_lock(&mutex);
    while (!ready)
        pthread_cond_wait(&filled, &mutex);  // BUG
    pthread_mutex_unlock(&mutex);
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, impatient, NULL);
    pthread_create(&threads[1], NULL, patient, NULL);
    pthread_mutex_lock(&mutex);
    ready = 1;
    pthread_cond_signal(&filled);
    pthread_mutex_unlock(&mutex);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
