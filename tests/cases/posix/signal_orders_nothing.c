// A signal sent without the mutex does not publish what came before it.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int waiting, data;

static void* sleeper(void* unused) {
    pthread_mutex_lock(&lock);
    waiting = 1;
    pthread_cond_wait(&changed, &lock);
    data++; // BUG
    pthread_mutex_unlock(&lock);

    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, sleeper, NULL);
    pthread_mutex_lock(&lock);
    int seen = waiting;
    pthread_mutex_unlock(&lock);
    if (seen) {
        data = 1;
        pthread_cond_signal(&changed);
    }
}
