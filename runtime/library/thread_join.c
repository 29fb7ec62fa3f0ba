/* Joining and detaching. A thread allows one of them, once. */
#include "cancellation.h"

/* A join that can be cancelled puts the id in the upper half, for reports. */
static _Bool was_claimed(unsigned long id, enum thread_claim claim) {
    plait_word name = CAN_BE_CANCELLED ? (plait_word)id << 64 : 0;
    return __plait_cell_add(THREAD_CELL(id, CLAIM_CELL), PLAIT_IF_CLEAR, ALL_BITS, name | claim,
                            __ATOMIC_RELAXED) != UNCLAIMED;
}

static void require_joinable(_Bool is_claimed) {
    if (is_claimed) {
        __plait_violation(PLAIT_LOCK_MISUSE, "join of a thread that is detached or already joined");
    }
}

static _Bool joins_itself(unsigned long id) {
    if (id != __plait_self() || claim_on(id) == CLAIMED_BY_DETACH) {
        return 0;
    }
    cancellation_point();
    return 1;
}

/* As in glibc, a request stays pending if there is no need to wait. A joiner that acts on one
 * leaves the thread joinable. */
static void await_result_or_cancellation(unsigned long id) {
    while (!has_result(id)) {
        if (__plait_is_cancelled()) {
            __plait_cell_store(THREAD_CELL(id, CLAIM_CELL), UNCLAIMED, __ATOMIC_RELAXED);
            __plait_act_on_cancellation();
        }
        __plait_still_blocked(THREAD_CELL(id, RESULT_CELL));
    }
}

int pthread_join(thread_handle handle, void** result) {
    unsigned long id = handle - 1;
    if (joins_itself(id)) {
        return PLAIT_EDEADLK;
    }
    require_joinable(was_claimed(id, CLAIMED_BY_JOIN));
    if (CAN_BE_CANCELLED && handle != 0) {
        await_result_or_cancellation(id);
    }
    __plait_join(id);
    if (result) {
        *result =
            (void*)(unsigned long)__plait_cell_load(THREAD_CELL(id, RESULT_CELL), __ATOMIC_RELAXED);
    }
    return 0;
}

int pthread_tryjoin_np(thread_handle handle, void** result) {
    return __plait_has_ended(handle) ? pthread_join(handle, result) : PLAIT_EBUSY;
}

/* A wait that may time out at any moment either finds the thread ended or gives up. glibc takes a
 * deadline with bad nanoseconds for none at all. */
int pthread_timedjoin_np(thread_handle handle, void** result,
                         const struct plait_timespec* deadline) {
    if (!deadline || (is_invalid_time(deadline) & (deadline->seconds >= 0)) ||
        __plait_has_ended(handle)) {
        return pthread_join(handle, result);
    }
    if (joins_itself(handle - 1)) {
        return PLAIT_EDEADLK;
    }
    require_joinable(claim_on(handle - 1) != UNCLAIMED);
    cancellation_point();
    return PLAIT_ETIMEDOUT;
}

int pthread_clockjoin_np(thread_handle handle, void** result, int clock,
                         const struct plait_timespec* deadline) {
    return is_deadline_clock(clock) ? pthread_timedjoin_np(handle, result, deadline) : PLAIT_EINVAL;
}

int pthread_detach(thread_handle handle) {
    if (handle == 0) {
        __plait_violation(PLAIT_CRASH, "detach of a thread that was never created");
    }
    if (was_claimed(handle - 1, CLAIMED_BY_DETACH)) {
        __plait_violation(PLAIT_LOCK_MISUSE,
                          "detach of a thread that is joined or already detached");
    }
    return 0;
}
