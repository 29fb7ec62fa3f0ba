/* A thread that ends unlocks its robust mutexes, as Linux does for it, and leaves them
 * inconsistent. That state is a hidden cell, since the mutex may have ended with the thread. */
#include "robust_mutex.h"

enum robust_state { CONSISTENT, INCONSISTENT, NOT_RECOVERABLE };

enum { HELD_LIMIT = 64 };

/* Among them is each robust mutex that the thread holds. An unlock leaves its entry for the next
 * lock to reuse, so that a loop which locks and unlocks changes nothing. A null ends them. */
static _Thread_local struct plait_mutex* recently_locked[HELD_LIMIT + 1];

static enum robust_state state_of(struct plait_mutex* mutex) {
    return __plait_cell_load(CELL_OF(mutex, ROBUSTNESS_CELL), PLAIT_UNFENCED);
}

static void set_state(struct plait_mutex* mutex, enum robust_state state) {
    __plait_cell_store(CELL_OF(mutex, ROBUSTNESS_CELL), state, PLAIT_UNFENCED);
}

static void remember(struct plait_mutex* mutex) {
    for (int i = 0; i < HELD_LIMIT; i++) {
        struct plait_mutex* entry = recently_locked[i];
        if (entry == mutex) {
            return;
        }
        if (!entry || !__plait_holds(entry)) {
            recently_locked[i] = mutex;
            return;
        }
    }
    __plait_refusal("a thread can hold at most 64 robust mutexes: check a smaller test");
}

void __plait_make_robust(struct plait_mutex* mutex) {
    mutex->kind += ROBUST;
    set_state(mutex, CONSISTENT);
}

int __plait_lock_robust(struct plait_mutex* mutex, int kind, int busy_error) {
    if (kind == ROBUST + PLAIT_MUTEX_ERRORCHECK && __plait_holds(mutex)) {
        return PLAIT_EDEADLK;
    }
    if (kind == ROBUST + PLAIT_MUTEX_RECURSIVE && __plait_holds(mutex)) {
        mutex->relocks++;
        return 0;
    }
    if (busy_error == 0) {
        __plait_lock(mutex);
    } else if (!__plait_try_lock(mutex)) {
        return busy_error;
    }
    enum robust_state state = state_of(mutex);
    if (state == NOT_RECOVERABLE) {
        __plait_unlock(mutex);
        return PLAIT_ENOTRECOVERABLE;
    }
    remember(mutex);
    if (state == INCONSISTENT) {
        mutex->relocks = 0;
        return PLAIT_EOWNERDEAD;
    }
    return 0;
}

int __plait_unlock_robust(struct plait_mutex* mutex) {
    if (!__plait_holds(mutex)) {
        return PLAIT_EPERM;
    }
    _Bool is_inconsistent = state_of(mutex) == INCONSISTENT;
    if (mutex->relocks > 0) {
        mutex->relocks--;
        return ERROR_IF(is_inconsistent, PLAIT_ENOTRECOVERABLE);
    }
    if (is_inconsistent) {
        set_state(mutex, NOT_RECOVERABLE);
    }
    __plait_unlock(mutex);
    return 0;
}

void __plait_abandon_robust_mutexes(void) {
    struct plait_mutex* mutex;
    for (int i = 0; (mutex = recently_locked[i]); i++) {
        if (__plait_holds(mutex)) {
            set_state(mutex, INCONSISTENT);
            __plait_unlock(mutex);
        }
    }
}

int pthread_mutex_consistent(struct plait_mutex* mutex) {
    if (!is_robust(mutex->kind) || state_of(mutex) != INCONSISTENT) {
        return PLAIT_EINVAL;
    }
    if (!__plait_holds(mutex)) {
        if (__plait_is_locked(mutex)) {
            LOCK_MISUSE("recovery of a mutex that another thread holds");
        }
        return PLAIT_EINVAL;
    }
    set_state(mutex, CONSISTENT);
    return 0;
}
