// A condition variable is destroyed while a thread sleeps on it.
// expect: sc=lock-misuse tso=lock-misuse rc11=lock-misuse
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int waiting;

static void* sleeper(void* unused) {
    pthread_mutex_lock(&lock);
    waiting = 1;
    pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);

    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sleeper, NULL);
    pthread_mutex_lock(&lock);
    if (waiting) {
        pthread_cond_destroy(&changed); // BUG
    }
    pthread_mutex_unlock(&lock);
}
