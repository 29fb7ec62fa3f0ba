// A mutex on the heap is never initialised.
// expect: sc=uninitialized-read tso=uninitialized-read rc11=uninitialized-read
#include <pthread.h>
#include <stdlib.h>

int main(void) {
    pthread_mutex_t* lock = malloc(sizeof *lock);
    pthread_mutex_lock(lock); // BUG
}
