/* The flag is the user's memory, since a program may reset it by assignment. Callers that find it
 * set skip the lock, so that they are ordered after the routine but not after one another. */
#include "primitives.h"

int pthread_once(int* done, void (*routine)(void)) {
    if (!__atomic_load_n(done, __ATOMIC_ACQUIRE)) {
        __plait_lock(done);
        if (!*done) {
            routine();
            __atomic_store_n(done, 1, __ATOMIC_RELEASE);
        }
        __plait_unlock(done);
    }
    return 0;
}

void call_once(int* done, void (*routine)(void)) {
    pthread_once(done, routine);
}
