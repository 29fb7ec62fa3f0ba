// A wait without a loop fails when it wakes spuriously.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --spurious-wakeups
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int ready;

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
        pthread_cond_wait(&changed, &lock);
    }
    assert(ready); // BUG
    pthread_mutex_unlock(&lock);

    pthread_join(threads[0], NULL);
}
