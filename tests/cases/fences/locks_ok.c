// Each of these calls on a lock is a fence.
// expect: tso=verified rc11=assertion
#include "store_buffering.h"

static void* failed_mutex_trylock(void* argument) {
    struct side* side = argument;
    pthread_mutex_lock(&side->mutex);
    set_flag(side);
    pthread_mutex_trylock(&side->mutex);
    read_other_flag(side);
    pthread_mutex_unlock(&side->mutex);
    return NULL;
}

static void* mutex_unlock(void* argument) {
    struct side* side = argument;
    pthread_mutex_lock(&side->mutex);
    set_flag(side);
    pthread_mutex_unlock(&side->mutex);
    read_other_flag(side);
    return NULL;
}

static void* spin_lock(void* argument) {
    struct side* side = argument;
    set_flag(side);
    pthread_spin_lock(&side->spinlock);
    read_other_flag(side);
    pthread_spin_unlock(&side->spinlock);
    return NULL;
}

static void* successful_tryrdlock(void* argument) {
    struct side* side = argument;
    set_flag(side);
    pthread_rwlock_tryrdlock(&side->rwlock);
    read_other_flag(side);
    pthread_rwlock_unlock(&side->rwlock);
    return NULL;
}

static void* failed_timedwrlock(void* argument) {
    struct side* side = argument;
    pthread_rwlock_rdlock(&side->rwlock);
    set_flag(side);
    pthread_rwlock_timedwrlock(&side->rwlock, &past);
    read_other_flag(side);
    pthread_rwlock_unlock(&side->rwlock);
    return NULL;
}

int main(void) {
    assert(one_sees_the_other(failed_mutex_trylock));
    assert(one_sees_the_other(mutex_unlock));
    assert(one_sees_the_other(spin_lock));
    assert(one_sees_the_other(successful_tryrdlock));
    assert(one_sees_the_other(failed_timedwrlock));
}
