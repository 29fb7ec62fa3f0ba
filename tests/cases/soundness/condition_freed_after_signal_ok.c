// A woken thread does not need a destroyed condition variable, even if it has yet to return.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int asleep;

static void* sleeper(void* condition) {
    pthread_mutex_lock(&mutex);
    asleep = 1;
    pthread_cond_timedwait(condition, &mutex, &(struct timespec){0});
    asleep = 0;
    pthread_mutex_unlock(&mutex);
    return NULL;
}

int main(void) {
    pthread_cond_t* condition = malloc(sizeof *condition);
    pthread_cond_init(condition, NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, sleeper, condition);
    pthread_mutex_lock(&mutex);
    if (asleep) {
        pthread_cond_signal(condition);
        pthread_cond_destroy(condition);
        free(condition);
    }
    pthread_mutex_unlock(&mutex);
    return 0;
}
