// A loop around a timed wait ends with the condition or with a timeout.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready;
static const struct timespec deadline = {INT_MAX, 0};

static void* announce(void* unused) {
    pthread_mutex_lock(&lock);
    ready = 1;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);

    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, announce, NULL);
    pthread_mutex_lock(&lock);
    int error = 0;
    while (!ready && error == 0) {
        error = pthread_cond_timedwait(&changed, &lock, &deadline);
    }
    assert(ready || error == ETIMEDOUT);
    pthread_mutex_unlock(&lock);

    pthread_join(threads[0], NULL);
}
