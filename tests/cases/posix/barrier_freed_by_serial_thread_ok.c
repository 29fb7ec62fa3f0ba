// The serial thread may free the barrier while the others leave it.
// expect: sc=verified tso=verified rc11=verified
#include <pthread.h>
#include <stdlib.h>

static pthread_barrier_t* barrier;

static void* meet(void* unused) {
    if (pthread_barrier_wait(barrier) == PTHREAD_BARRIER_SERIAL_THREAD) {
        pthread_barrier_destroy(barrier);
        free(barrier);
    }
    return unused;
}

int main(void) {
    barrier = malloc(sizeof *barrier);
    pthread_barrier_init(barrier, NULL, 2);
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, meet, NULL);
    pthread_create(&threads[1], NULL, meet, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
}
