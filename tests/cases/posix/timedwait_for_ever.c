// A loop ignores its timeouts, and nobody ever sets the flag.
// expect: sc=livelock tso=livelock rc11=livelock
#include <limits.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready;
static const struct timespec deadline = {INT_MAX, 0};

static void* idle(void* unused) {
    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, idle, NULL);
    pthread_mutex_lock(&lock);
    while (!ready) {
        pthread_cond_timedwait(&changed, &lock, &deadline);
    }
    pthread_mutex_unlock(&lock);

    pthread_join(threads[0], NULL);
}
