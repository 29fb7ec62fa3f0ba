/* The flag is the user's memory, since a program may reset it by assignment. Callers that find it
 * set skip the lock, so that they are ordered after the routine but not after one another. */
#include "cancellation.h"
#include "include/plait/cleanup.h"

/* The front end makes these constant. */
_Bool __plait_program_mentions_pthread_exit(void);
_Bool __plait_program_mentions_thrd_exit(void);

static void abandon(void* done) {
    __plait_unlock(done);
}

/* A routine that ends its thread counts as never run. */
static void run_with_cleanup(int* done, void (*routine)(void)) {
    struct __plait_cleanup cleanup;
    __plait_cleanup_push(&cleanup, abandon, done);
    routine();
    __plait_cleanup_pop(&cleanup, 0);
}

int pthread_once(int* done, void (*routine)(void)) {
    if (!__atomic_load_n(done, __ATOMIC_ACQUIRE)) {
        __plait_lock(done);
        if (!*done) {
            if (__plait_program_mentions_pthread_exit() || __plait_program_mentions_thrd_exit() ||
                CAN_BE_CANCELLED) {
                run_with_cleanup(done, routine);
            } else {
                routine();
            }
            __atomic_store_n(done, 1, __ATOMIC_RELEASE);
        }
        __plait_unlock(done);
    }
    return 0;
}

void call_once(int* done, void (*routine)(void)) {
    pthread_once(done, routine);
}
