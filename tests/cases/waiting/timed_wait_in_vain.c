// Two threads retry their timed waits, and nobody ever sets the flag.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static const struct timespec deadline = {1, 0};
static int ready;

static void* await(void* unused) {
    pthread_mutex_lock(&mutex);
    while (!ready) {
        pthread_cond_timedwait(&changed, &mutex, &deadline);
    }
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, await, NULL);
    pthread_create(&threads[1], NULL, await, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
