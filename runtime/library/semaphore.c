/* The count is a hidden cell. */
#include "cancellation.h"

enum { HIGHEST_VALUE = 0x7fffffff, HIGHEST_START = 0x7f000000 };

#define COUNT_OF(semaphore) CELL_OF(semaphore, SEMAPHORE_CELL)

static void check(const struct plait_semaphore* semaphore) {
    if (semaphore->self != semaphore) {
        LOCK_MISUSE("use of a semaphore that is destroyed, copied or not initialised");
    }
}

int sem_init(struct plait_semaphore* semaphore, int shared, unsigned value) {
    (void)shared;
    /* No run is long enough to overflow a lower start, so sem_post need not check. */
    if (value > HIGHEST_START) {
        if (value > HIGHEST_VALUE) {
            return fail_with(PLAIT_EINVAL);
        }
        __plait_refusal("a semaphore near SEM_VALUE_MAX is not modelled: start it lower");
    }
    semaphore->self = semaphore;
    __plait_cell_store(COUNT_OF(semaphore), value, PLAIT_UNFENCED);
    return 0;
}

/* The store races with the load of any thread that still waits. */
int sem_destroy(struct plait_semaphore* semaphore) {
    check(semaphore);
    semaphore->self = NULL;
    return 0;
}

int sem_post(struct plait_semaphore* semaphore) {
    check(semaphore);
    CELL_ADD(COUNT_OF(semaphore), 1, __ATOMIC_RELEASE);
    return 0;
}

int sem_wait(struct plait_semaphore* semaphore) {
    cancellation_point();
    check(semaphore);
    cancellable_cell_add(COUNT_OF(semaphore), PLAIT_WAIT_SET, ALL_BITS, -1, __ATOMIC_ACQUIRE);
    return 0;
}

static int try_wait(struct plait_semaphore* semaphore, int error) {
    if (__plait_cell_add(COUNT_OF(semaphore), PLAIT_IF_SET, ALL_BITS, -1,
                         __ATOMIC_ACQUIRE | PLAIT_ATTEMPT) == 0) {
        return fail_with(error);
    }
    return 0;
}

int sem_trywait(struct plait_semaphore* semaphore) {
    check(semaphore);
    return is_seen_clear(COUNT_OF(semaphore)) ? fail_with(PLAIT_EAGAIN)
                                              : try_wait(semaphore, PLAIT_EAGAIN);
}

/* A wait that may time out at any moment either finds a unit or gives up. */
static int wait_or_time_out(struct plait_semaphore* semaphore) {
    check(semaphore);
    int result = try_wait(semaphore, PLAIT_ETIMEDOUT);
    if (CAN_BE_CANCELLED && result != 0) {
        cancellation_point();
    }
    return result;
}

int sem_timedwait(struct plait_semaphore* semaphore, const struct plait_timespec* deadline) {
    if (is_invalid_time(deadline)) {
        return fail_with(PLAIT_EINVAL);
    }
    cancellation_point();
    return wait_or_time_out(semaphore);
}

/* POSIX wants it to act on a request even if it need not wait, and glibc 2.36 does not. */
int sem_clockwait(struct plait_semaphore* semaphore, int clock,
                  const struct plait_timespec* deadline) {
    if (!is_deadline_clock(clock) || is_invalid_time(deadline)) {
        return fail_with(PLAIT_EINVAL);
    }
    optional_cancellation_point();
    return wait_or_time_out(semaphore);
}

int sem_getvalue(struct plait_semaphore* semaphore, int* value) {
    check(semaphore);
    *value = (int)__plait_cell_load(COUNT_OF(semaphore), PLAIT_UNFENCED | PLAIT_ATTEMPT);
    return 0;
}
