/* The lock's hidden cell is the sum of its holders' shares, and each thread has a cell for its own
 * share. As in glibc's default, a waiting writer does not hold up readers. */
#include "model.h"

enum { WRITER = 1, READER = 2, DESTROYED = -1 };

/* Addresses leave their top 16 bits free. */
static void* own_share(const struct plait_rwlock* lock) {
    return (void*)((unsigned long)lock + ((__plait_self() + 1) << 48));
}

static void check(const struct plait_rwlock* lock) {
    int preference = lock->preference;
    if ((unsigned)preference < PLAIT_PREFER_WRITER_NONRECURSIVE) {
        return;
    }
    if (preference == PLAIT_PREFER_WRITER_NONRECURSIVE) {
        __plait_refusal("a rwlock that prefers writers is not modelled: use the default kind");
    }
    __plait_violation(PLAIT_LOCK_MISUSE, "use of a rwlock that is destroyed or not initialised");
}

static plait_word excluded_by(int share) {
    return share == WRITER ? ALL_BITS : WRITER;
}

static int acquire(struct plait_rwlock* lock, int share) {
    check(lock);
    __plait_cell_add(lock, PLAIT_WAIT_CLEAR, excluded_by(share), share, __ATOMIC_ACQUIRE);
    CELL_ADD(own_share(lock), share, __ATOMIC_RELAXED);
    return 0;
}

static int attempt(struct plait_rwlock* lock, int share, int writer_error, int busy_error) {
    plait_word excluding = excluded_by(share);
    _Bool busy =
        __plait_cell_add(lock, PLAIT_IF_CLEAR, excluding, share, __ATOMIC_ACQUIRE) & excluding;
    plait_word held = CELL_ADD(own_share(lock), __plait_select(busy, 0, share), __ATOMIC_RELAXED);
    return ERROR_IF(busy, __plait_select(held == WRITER, writer_error, busy_error));
}

static int try_acquire(struct plait_rwlock* lock, int share) {
    check(lock);
    return is_seen_set(lock, excluded_by(share)) ? PLAIT_EBUSY
                                                 : attempt(lock, share, PLAIT_EBUSY, PLAIT_EBUSY);
}

/* A wait that may time out at any moment either finds the lock free or gives up. */
static int acquire_by(struct plait_rwlock* lock, int share, const struct plait_timespec* deadline) {
    if (is_invalid_time(deadline)) {
        return PLAIT_EINVAL;
    }
    check(lock);
    return is_seen_set(own_share(lock), WRITER)
               ? PLAIT_EDEADLK
               : attempt(lock, share, PLAIT_EDEADLK, PLAIT_ETIMEDOUT);
}

int pthread_rwlock_init(struct plait_rwlock* lock,
                        const struct plait_rwlock_attributes* attributes) {
    lock->preference = attributes ? attributes->preference : 0;
    require_not_held(__plait_cell_load(lock, PLAIT_UNFENCED) != 0);
    return 0;
}

int pthread_rwlock_destroy(struct plait_rwlock* lock) {
    check(lock);
    if (__plait_cell_load(lock, PLAIT_UNFENCED)) {
        __plait_violation(PLAIT_LOCK_MISUSE, "destruction of a rwlock that is locked");
    }
    lock->preference = DESTROYED;
    return 0;
}

int pthread_rwlock_rdlock(struct plait_rwlock* lock) {
    return acquire(lock, READER);
}

int pthread_rwlock_wrlock(struct plait_rwlock* lock) {
    return acquire(lock, WRITER);
}

int pthread_rwlock_tryrdlock(struct plait_rwlock* lock) {
    return try_acquire(lock, READER);
}

int pthread_rwlock_trywrlock(struct plait_rwlock* lock) {
    return try_acquire(lock, WRITER);
}

int pthread_rwlock_timedrdlock(struct plait_rwlock* lock, const struct plait_timespec* deadline) {
    return acquire_by(lock, READER, deadline);
}

int pthread_rwlock_timedwrlock(struct plait_rwlock* lock, const struct plait_timespec* deadline) {
    return acquire_by(lock, WRITER, deadline);
}

int pthread_rwlock_clockrdlock(struct plait_rwlock* lock, int clock,
                               const struct plait_timespec* deadline) {
    return is_deadline_clock(clock) ? pthread_rwlock_timedrdlock(lock, deadline) : PLAIT_EINVAL;
}

int pthread_rwlock_clockwrlock(struct plait_rwlock* lock, int clock,
                               const struct plait_timespec* deadline) {
    return is_deadline_clock(clock) ? pthread_rwlock_timedwrlock(lock, deadline) : PLAIT_EINVAL;
}

int pthread_rwlock_unlock(struct plait_rwlock* lock) {
    check(lock);
    unsigned long held = __plait_cell_load(own_share(lock), __ATOMIC_RELAXED);
    if (held == 0) {
        __plait_violation(PLAIT_LOCK_MISUSE, "unlock of a rwlock that the thread does not hold");
    }
    plait_word share = __plait_select(held == WRITER, WRITER, READER);
    CELL_ADD(own_share(lock), -share, __ATOMIC_RELAXED);
    CELL_ADD(lock, -share, __ATOMIC_RELEASE);
    return 0;
}
