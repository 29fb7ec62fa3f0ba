// A timed lock can fail while another thread holds the mutex.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <limits.h>
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void* hold(void* unused) {
    pthread_mutex_lock(&lock);

    pthread_mutex_unlock(&lock);

    return unused;
}

int main(void) {
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, hold, NULL);
    int error = pthread_mutex_timedlock(&lock, &(struct timespec){INT_MAX, 0});
    assert(error == 0); // BUG
    pthread_mutex_unlock(&lock);
    pthread_join(threads[0], NULL);
}
