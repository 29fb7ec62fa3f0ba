// A signal that comes too early is lost, and the condition variable's scope ends under the sleeper.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t arrival = PTHREAD_COND_INITIALIZER;
static int arrived;

static void* sleeper(void* condition) {
    pthread_mutex_lock(&mutex);
    arrived = 1;
    pthread_cond_signal(&arrival);
    pthread_cond_wait(condition, &mutex);  // BUG
    pthread_mutex_unlock(&mutex);
    return NULL;
}

static void own_condition(void) {
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_t thread;
    pthread_create(&thread, NULL, sleeper, &condition);
    pthread_mutex_lock(&mutex);
    pthread_cond_signal(&condition);
    while (!arrived)
        pthread_cond_wait(&arrival, &mutex);
    pthread_mutex_unlock(&mutex);
}

int main(void) {
    own_condition();
    return 0;
}
