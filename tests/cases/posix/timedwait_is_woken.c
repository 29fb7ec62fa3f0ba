// A timed wait can be woken.
// expect: sc=assertion tso=assertion rc11=assertion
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
    if (!ready) {
        assert(pthread_cond_timedwait(&changed, &lock, &deadline) == ETIMEDOUT); // BUG
    }
    pthread_mutex_unlock(&lock);

    pthread_join(threads[0], NULL);
}
