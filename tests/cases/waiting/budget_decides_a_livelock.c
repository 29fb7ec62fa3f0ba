// The inner loop toggles an even number of times, so the outer one ends only if `meddle` is early.
// expect: sc=livelock tso=livelock rc11=livelock
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static atomic_int parity, interrupted, has_begun;

static void* work(void* unused) {
    pthread_mutex_lock(&guard);
    has_begun = 1;
    pthread_mutex_unlock(&guard);
    do {
        for (int i = 0; i < 40 && !interrupted; i++) {
            parity ^= 1;
        }
    } while (!parity);
    return unused;
}

static void* meddle(void* unused) {
    pthread_mutex_lock(&guard);
    if (!has_begun) {
        interrupted = parity = 1;
    }
    pthread_mutex_unlock(&guard);
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, meddle, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
