/* Every call loads the mutex's kind, which also checks that the mutex is alive and initialised. */
#include "mutex.h"

#include "robust_mutex.h"

static void check_kind(int kind) {
    if (HAS_ROBUST_MUTEXES && is_robust(kind)) {
        return;
    }
    if ((unsigned)kind > PLAIT_MUTEX_ADAPTIVE) {
        LOCK_MISUSE("use of a mutex that is destroyed or not initialised");
    }
}

/* Whether this kind of mutex answers a relock or a stray unlock. */
static _Bool knows_its_holder(int kind) {
    check_kind(kind);
    return kind == PLAIT_MUTEX_RECURSIVE || kind == PLAIT_MUTEX_ERRORCHECK;
}

static int relock(struct plait_mutex* mutex, int kind, int error) {
    if (kind != PLAIT_MUTEX_RECURSIVE) {
        return error;
    }
    mutex->relocks++;
    return 0;
}

int pthread_mutex_init(struct plait_mutex* mutex, const struct plait_mutex_attributes* attributes) {
    require_not_held(__plait_holds(mutex));
    mutex->relocks = 0;
    mutex->kind = attributes ? attributes->kind : PLAIT_MUTEX_NORMAL;
    if (HAS_ROBUST_MUTEXES && attributes && attributes->is_robust) {
        __plait_make_robust(mutex);
    }
    return 0;
}

int pthread_mutex_destroy(struct plait_mutex* mutex) {
    check_kind(mutex->kind);
    if (__plait_is_locked(mutex)) {
        LOCK_MISUSE("destruction of a mutex that is locked");
    }
    mutex->kind = PLAIT_MUTEX_DESTROYED;
    return 0;
}

int pthread_mutex_lock(struct plait_mutex* mutex) {
    int kind = mutex->kind;
    if (HAS_ROBUST_MUTEXES && is_robust(kind)) {
        return __plait_lock_robust(mutex, kind, 0);
    }
    if (kind != PLAIT_MUTEX_NORMAL && knows_its_holder(kind) && __plait_holds(mutex)) {
        return relock(mutex, kind, PLAIT_EDEADLK);
    }
    __plait_lock(mutex);
    return 0;
}

static int try_lock(struct plait_mutex* mutex, int relock_error, int busy_error) {
    int kind = mutex->kind;
    if (HAS_ROBUST_MUTEXES && is_robust(kind)) {
        return __plait_lock_robust(mutex, kind, busy_error);
    }
    if (kind != PLAIT_MUTEX_NORMAL && knows_its_holder(kind) && __plait_holds(mutex)) {
        return relock(mutex, kind, relock_error);
    }
    return ERROR_IF(!__plait_try_lock(mutex), busy_error);
}

int pthread_mutex_trylock(struct plait_mutex* mutex) {
    return try_lock(mutex, PLAIT_EBUSY, PLAIT_EBUSY);
}

/* A wait that may time out at any moment either finds the mutex free or gives up. Only one
 * that has to wait minds a bad deadline. */
int pthread_mutex_timedlock(struct plait_mutex* mutex, const struct plait_timespec* deadline) {
    return try_lock(mutex, PLAIT_EDEADLK,
                    (int)__plait_select(is_invalid_time(deadline), PLAIT_EINVAL, PLAIT_ETIMEDOUT));
}

int pthread_mutex_clocklock(struct plait_mutex* mutex, int clock,
                            const struct plait_timespec* deadline) {
    return is_deadline_clock(clock) ? pthread_mutex_timedlock(mutex, deadline) : PLAIT_EINVAL;
}

int pthread_mutex_unlock(struct plait_mutex* mutex) {
    int kind = mutex->kind;
    if (HAS_ROBUST_MUTEXES && is_robust(kind)) {
        return __plait_unlock_robust(mutex);
    }
    if (kind != PLAIT_MUTEX_NORMAL && knows_its_holder(kind)) {
        if (!__plait_holds(mutex)) {
            return PLAIT_EPERM;
        }
        if (mutex->relocks > 0) {
            mutex->relocks--;
            return 0;
        }
    }
    __plait_unlock(mutex);
    return 0;
}

/* No mutex has a ceiling, since that protocol is refused. */
int pthread_mutex_getprioceiling(const struct plait_mutex* mutex) {
    check_kind(mutex->kind);
    return PLAIT_EINVAL;
}

int pthread_mutex_setprioceiling(const struct plait_mutex* mutex) {
    return pthread_mutex_getprioceiling(mutex);
}
