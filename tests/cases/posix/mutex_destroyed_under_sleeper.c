// The mutex is destroyed while a thread uses it in pthread_cond_wait.
// expect: sc=data-race rc11=data-race
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t work = PTHREAD_COND_INITIALIZER;
static int asleep;

static void* worker(void* unused) {
    pthread_mutex_lock(&mutex);
    asleep = 1;
    pthread_cond_wait(&work, &mutex);
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    pthread_mutex_lock(&mutex);
    int seen = asleep;
    pthread_mutex_unlock(&mutex);
    if (seen) {
        pthread_mutex_destroy(&mutex);
    }
    return 0;
}
