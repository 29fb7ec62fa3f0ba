// A signal that finds a waiter is a fence, so the waiter sees what was stored before it.
// expect: tso=verified rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static atomic_int flag;

static void* wake(void* unused) {
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    atomic_store_explicit(&flag, 1, memory_order_release);
    pthread_cond_signal(&changed);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_mutex_lock(&lock);
    pthread_create(&thread, NULL, wake, NULL);
    pthread_cond_wait(&changed, &lock);
    assert(atomic_load_explicit(&flag, memory_order_acquire));
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
}
