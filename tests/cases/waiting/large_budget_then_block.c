// Three threads spin up to 10,000 times before they block.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int total;

static void lock(void) {
    for (int spins = 0; spins < 10000; spins++) {
        if (pthread_mutex_trylock(&mutex) == 0) {
            return;
        }
    }
    pthread_mutex_lock(&mutex);
}

static void* work(void* unused) {
    lock();
    total++;
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, work, NULL);
    pthread_create(&threads[2], NULL, work, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(total == 3);
}
