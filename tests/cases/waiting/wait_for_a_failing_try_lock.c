// Neither loop changes anything, but the try-lock can fail while the poller holds the mutex.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static atomic_int has_met;

static void* poll_flag(void* unused) {
    for (int seen = 0; !seen;) {
        pthread_mutex_lock(&guard);
        seen = has_met;
        pthread_mutex_unlock(&guard);
    }
    return unused;
}

int main(void) {
    pthread_t poller;
    pthread_create(&poller, NULL, poll_flag, NULL);
    while (pthread_mutex_trylock(&guard) == 0) {
        pthread_mutex_unlock(&guard);
    }
    has_met = 1;
    pthread_join(poller, NULL);
}
