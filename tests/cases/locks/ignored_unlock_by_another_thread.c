// A mutex used as a signal: one thread locks it, and another unlocks it. Its destruction while
// locked is ignored too.
// expect: sc=verified tso=verified rc11=verified
// flags: --ignore lock-misuse
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t done = PTHREAD_MUTEX_INITIALIZER, guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int result, started;

static void* work(void* unused) {
    pthread_mutex_lock(&guard);
    started = 1;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&guard);
    result = 42;
    pthread_mutex_unlock(&done);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_mutex_lock(&done);
    pthread_create(&thread, 0, work, 0);
    pthread_mutex_lock(&guard);
    while (!started) {
        pthread_cond_wait(&changed, &guard);
    }
    pthread_mutex_unlock(&guard);
    pthread_mutex_lock(&done);
    assert(result == 42);
    pthread_join(thread, 0);
    pthread_mutex_destroy(&done);
}
