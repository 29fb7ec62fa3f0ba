// A thread waits on a destroyed barrier.
// expect: sc=barrier-misuse tso=barrier-misuse rc11=barrier-misuse
#include <pthread.h>

int main(void) {
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 1);
    pthread_barrier_destroy(&barrier);
    pthread_barrier_wait(&barrier); // BUG
}
