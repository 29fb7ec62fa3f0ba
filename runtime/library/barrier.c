#include "leavers.h"

static unsigned checked_count(const struct plait_barrier* barrier) {
    unsigned count = barrier->count;
    if (count == 0) {
        __plait_violation(PLAIT_BARRIER_MISUSE,
                          "use of a barrier that is destroyed or not initialised");
    }
    return count;
}

int pthread_barrier_init(struct plait_barrier* barrier,
                         const struct plait_barrier_attributes* attributes, unsigned count) {
    if (count == 0) {
        __plait_violation(PLAIT_BARRIER_MISUSE, "a barrier is initialised with a count of 0");
    }
    if (count >= PLAIT_BARRIER_COUNT_LIMIT || (attributes && attributes->shared > 1)) {
        return PLAIT_EINVAL;
    }
    barrier->count = count;
    return 0;
}

/* The store races with the load of any thread that still waits. */
int pthread_barrier_destroy(struct plait_barrier* barrier) {
    checked_count(barrier);
    barrier->count = 0;
    let_leavers_go(barrier);
    return 0;
}

/* The first thread to leave may destroy the barrier, so only its address is used after the wait. */
int pthread_barrier_wait(struct plait_barrier* barrier) {
    unsigned count = checked_count(barrier);
    plait_word destructions = count_destructions(barrier);
    _Bool serial = __plait_barrier_wait(CELL_OF(barrier, BARRIER_CELL), count);
    leave(barrier, destructions);
    return (int)__plait_select(serial, PLAIT_BARRIER_SERIAL_THREAD, 0);
}
