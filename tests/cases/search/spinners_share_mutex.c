// expect: sc=livelock tso=livelock rc11=livelock
// Both waiters can miss the pulse, and then poll under one mutex for ever.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_int pulse, seen;

static void *waiter(void *arg) {
    for (int over = 0; !over;) {
        pthread_mutex_lock(&lock);
        over = atomic_load(&pulse) | atomic_load(&seen);
        pthread_mutex_unlock(&lock);
    }
    atomic_store(&seen, 1);
    return arg;
}

int main(void) {
    pthread_t a, b;
    atomic_store(&pulse, 1);
    pthread_create(&a, NULL, waiter, NULL);
    pthread_create(&b, NULL, waiter, NULL);
    atomic_store(&pulse, 0);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
}
