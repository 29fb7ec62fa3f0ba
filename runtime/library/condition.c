#include "condition.h"

#include "cancellation.h"
#include "leavers.h"
#include "robust_mutex.h"
#include "sleepers.h"

static void check(const struct plait_condition* condition) {
    if (condition->destroyed) {
        LOCK_MISUSE("use of a condition variable that is destroyed or not initialised");
    }
}

/* No attribute matters: there is one process, and a timeout may come at any moment. */
int pthread_cond_init(struct plait_condition* condition,
                      const struct plait_condition_attributes* attributes) {
    if (attributes && !is_deadline_clock(attributes->clock)) {
        return PLAIT_EINVAL;
    }
    condition->destroyed = 0;
    if (__plait_cell_load(condition, PLAIT_UNFENCED)) {
        LOCK_MISUSE("initialisation of a condition variable on which a thread waits");
    }
    return 0;
}

int pthread_cond_destroy(struct plait_condition* condition) {
    check(condition);
    if (__plait_cell_load(condition, __ATOMIC_RELAXED)) {
        LOCK_MISUSE("destruction of a condition variable on which a thread waits");
    }
    condition->destroyed = 1;
    let_leavers_go(condition);
    return 0;
}

/* Returns whether the sleeper is to act on a request. If a signal has woken it meanwhile, it passes
 * that on. One that finds itself woken first returns as usual, and its request stays pending. */
static _Bool await_wakeup_or_cancellation(void* condition, plait_word bit, _Bool timed) {
    while (__plait_cell_add(condition, PLAIT_IF_SET, bit, 0, PLAIT_HOSTED) & bit) {
        if (__plait_is_cancelled()) {
            if (!(__plait_cell_add(condition, PLAIT_IF_SET, bit, -bit, PLAIT_HOSTED) & bit)) {
                __plait_cell_clear_one(condition, __ATOMIC_RELAXED);
            }
            return 1;
        }
        if (timed) {
            __plait_assumption_failed();
        }
        __plait_still_blocked(condition);
    }
    return 0;
}

/* A cancelled thread has its mutex again before the cleanup handlers run. */
static int end_wait(struct plait_mutex* mutex, _Bool is_cancelled) {
    int error = pthread_mutex_lock(mutex);
    if (CAN_BE_CANCELLED && is_cancelled) {
        __plait_act_on_cancellation();
    }
    return error;
}

/* What a robust mutex has to say comes before the wait's own result. */
static int unless_abandoned(int lock_error, int result) {
    return HAS_ROBUST_MUTEXES ? (int)__plait_select(lock_error != 0, lock_error, result) : result;
}

/* Once the thread is woken the object may be destroyed and freed, so only its address is used. */
static int wait_on(struct plait_condition* condition, struct plait_mutex* mutex, _Bool timed) {
    check(condition);
    int kind = mutex->kind;
    if ((kind == PLAIT_MUTEX_RECURSIVE || kind == PLAIT_MUTEX_ERRORCHECK ||
         (HAS_ROBUST_MUTEXES && is_robust(kind))) &&
        !__plait_holds(mutex)) {
        return PLAIT_EPERM;
    }
    _Bool is_cancelled = 0;
    enum early_wakeup early = choose_early_wakeup(timed);
    if (early != NO_EARLY_WAKEUP) {
        pthread_mutex_unlock(mutex);
        if (CAN_BE_CANCELLED) {
            is_cancelled = __plait_is_cancelled();
        }
        return unless_abandoned(end_wait(mutex, is_cancelled),
                                ERROR_IF(early == TIMEOUT, PLAIT_ETIMEDOUT));
    }
    plait_word destructions = count_destructions(condition);
    plait_word bit = join_sleepers(condition);
    pthread_mutex_unlock(mutex);
    /* A sleeper still uses its mutex, so this load races with the mutex's destruction. */
    (void)mutex->kind;
    if (CAN_BE_CANCELLED) {
        is_cancelled = await_wakeup_or_cancellation(condition, bit, timed);
    } else {
        await_wakeup(condition, bit, timed, PLAIT_HOSTED);
    }
    leave(condition, destructions);
    int error = end_wait(mutex, is_cancelled);
    /* POSIX lets a wait that times out consume a signal, though glibc passes that signal on. */
    return unless_abandoned(
        error, ERROR_IF(timed && __plait_option(PLAIT_SPURIOUS_WAKEUPS) && __plait_choose(),
                        PLAIT_ETIMEDOUT));
}

int pthread_cond_wait(struct plait_condition* condition, struct plait_mutex* mutex) {
    return wait_on(condition, mutex, 0);
}

int pthread_cond_timedwait(struct plait_condition* condition, struct plait_mutex* mutex,
                           const struct plait_timespec* deadline) {
    return is_invalid_time(deadline) ? PLAIT_EINVAL : wait_on(condition, mutex, 1);
}

int pthread_cond_clockwait(struct plait_condition* condition, struct plait_mutex* mutex, int clock,
                           const struct plait_timespec* deadline) {
    return is_deadline_clock(clock) ? pthread_cond_timedwait(condition, mutex, deadline)
                                    : PLAIT_EINVAL;
}

int pthread_cond_signal(struct plait_condition* condition) {
    check(condition);
    if (!is_seen_clear(condition)) {
        __plait_cell_clear_one(condition, __ATOMIC_RELAXED);
    }
    return 0;
}

int pthread_cond_broadcast(struct plait_condition* condition) {
    check(condition);
    if (!is_seen_clear(condition)) {
        __plait_cell_store(condition, 0, __ATOMIC_RELAXED);
    }
    return 0;
}
