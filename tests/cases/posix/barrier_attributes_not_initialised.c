// pthread_barrier_init reads its attributes.
// expect: sc=uninitialized-read rc11=uninitialized-read
#include <pthread.h>

int main(void) {
    pthread_barrierattr_t attributes;
    pthread_barrier_t meeting;
    pthread_barrier_init(&meeting, &attributes, 2); // BUG
}
