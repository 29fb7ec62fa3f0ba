// Each failed attempt sleeps for a random time.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

static atomic_int gate;
static int total;

static void* work(void* unused) {
    while (atomic_exchange(&gate, 1)) {
        struct timespec delay = {0, rand() % 1000 * 1000};
        nanosleep(&delay, NULL);
    }
    total++;
    gate = 0;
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
