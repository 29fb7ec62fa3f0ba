// Destroying and initialising a lock are no fences.
// expect: tso=assertion rc11=assertion
#include "store_buffering.h"

static void* run(void* argument) {
    struct side* side = argument;
    pthread_barrier_t barrier;
    set_flag(side);
    pthread_mutex_destroy(&side->mutex);
    pthread_mutex_init(&side->mutex, NULL);
    pthread_rwlock_destroy(&side->rwlock);
    pthread_rwlock_init(&side->rwlock, NULL);
    pthread_spin_destroy(&side->spinlock);
    pthread_spin_init(&side->spinlock, PTHREAD_PROCESS_PRIVATE);
    pthread_barrier_init(&barrier, NULL, 1);
    pthread_barrier_destroy(&barrier);
    read_other_flag(side);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(run)); // BUG
}
