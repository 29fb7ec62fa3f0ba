/* The guards of static locals. The compiler tests the first byte itself, with an acquiring load, so
 * threads that find it set are ordered after the initialiser but not after one another. */
#include "../primitives.h"

int __cxa_guard_acquire(char* guard) {
    __plait_lock(guard);
    if (*guard) {
        __plait_unlock(guard);
        return 0;
    }
    return 1;
}

void __cxa_guard_release(char* guard) {
    __atomic_store_n(guard, 1, __ATOMIC_RELEASE);
    __plait_unlock(guard);
}

void __cxa_guard_abort(char* guard) {
    __plait_unlock(guard);
}
