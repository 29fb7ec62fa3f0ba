// Each retry computes its deadline from the clock, by way of milliseconds.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready;

static struct timespec from_now(long milliseconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long due = now.tv_sec * 1000 + now.tv_nsec / 1000000 + milliseconds;
    return (struct timespec){due / 1000, due % 1000 * 1000000};
}

static void* await(void* unused) {
    pthread_mutex_lock(&mutex);
    while (!ready) {
        struct timespec due = from_now(250);
        pthread_cond_timedwait(&changed, &mutex, &due);
    }
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void* announce(void* unused) {
    pthread_mutex_lock(&mutex);
    ready = 1;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, await, NULL);
    pthread_create(&threads[1], NULL, await, NULL);
    pthread_create(&threads[2], NULL, announce, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
}
