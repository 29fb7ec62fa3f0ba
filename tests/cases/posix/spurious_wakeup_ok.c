// A loop absorbs spurious wake-ups.
// expect: sc=verified tso=verified rc11=verified
// flags: --spurious-wakeups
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
    while (!ready) {
        pthread_cond_wait(&changed, &lock);
    }
    pthread_mutex_unlock(&lock);

    pthread_join(threads[0], NULL);
}
