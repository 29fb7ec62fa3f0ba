/* A spinlock is a mutex. Its memory only says whether it is initialised. */
#include "model.h"

enum { READY = 1 };

static void check(const int* lock) {
    if (*lock != READY) {
        LOCK_MISUSE("use of a spinlock that is destroyed or not initialised");
    }
}

int pthread_spin_init(int* lock, int shared) {
    (void)shared;
    require_not_held(__plait_holds(lock));
    *lock = READY;
    return 0;
}

int pthread_spin_destroy(int* lock) {
    check(lock);
    if (__plait_is_locked(lock)) {
        LOCK_MISUSE("destruction of a spinlock that is locked");
    }
    *lock = 0;
    return 0;
}

int pthread_spin_lock(int* lock) {
    check(lock);
    __plait_lock(lock);
    return 0;
}

int pthread_spin_trylock(int* lock) {
    check(lock);
    return ERROR_IF(!__plait_try_lock(lock), PLAIT_EBUSY);
}

int pthread_spin_unlock(int* lock) {
    check(lock);
    __plait_unlock_unfenced(lock);
    return 0;
}
