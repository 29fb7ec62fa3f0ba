// The spinner gets out after the next timeout. A wait that nobody ends is no reason to think not.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static const struct timespec deadline = {1, 0};
static atomic_int phase;

static void* tick(void* unused) {
    pthread_mutex_lock(&mutex);
    for (;;) {
        phase ^= 1;
        pthread_cond_timedwait(&changed, &mutex, &deadline);
    }
    return unused;
}

static void* spin(void* unused) {
    while (phase) {
    }
    pthread_cond_broadcast(&changed);
    return unused;
}

int main(void) {
    pthread_t ticker, spinner;
    pthread_create(&ticker, NULL, tick, NULL);
    pthread_create(&spinner, NULL, spin, NULL);
    pthread_join(spinner, NULL);
}
