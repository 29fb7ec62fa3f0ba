// Initialising a condition variable again wakes nobody.
// expect: sc=lock-misuse rc11=lock-misuse
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int asleep;

static void* sleeper(void* condition) {
    pthread_mutex_lock(&mutex);
    asleep = 1;
    pthread_cond_wait(condition, &mutex);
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
        pthread_cond_init(condition, NULL);  // BUG
    }
    pthread_mutex_unlock(&mutex);
    return 0;
}
