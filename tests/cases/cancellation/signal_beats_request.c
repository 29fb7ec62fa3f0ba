// A wait may return as usual although the request came before the signal.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

static void release(void* mutex) {
    pthread_mutex_unlock(mutex);
}

static void* run(void* unused) {
    pthread_mutex_lock(&guard);
    pthread_cleanup_push(release, &guard);
    pthread_cond_wait(&changed, &guard);
    assert(0);  // BUG
    pthread_cleanup_pop(1);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_mutex_lock(&guard);
    pthread_create(&thread, NULL, run, NULL);
    pthread_cancel(thread);
    pthread_mutex_unlock(&guard);
    pthread_cond_signal(&changed);
    pthread_join(thread, NULL);
}
