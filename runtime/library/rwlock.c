/* The lock's hidden cell is the sum of its holders' shares, and each thread has a cell for its own
 * share. As in glibc, a waiting writer holds up readers only in a lock of the non-recursive kind
 * that prefers writers. There it has a share too, above the holders'. */
#include "model.h"

enum { WRITER = 1, READER = 2, DESTROYED = -1 };

#define WAITING_WRITER ((plait_word)1 << 64)
#define HOLDERS (WAITING_WRITER - 1)

/* Addresses leave their top 16 bits free. */
static void* own_share(const struct plait_rwlock* lock) {
    return (void*)((unsigned long)lock + ((__plait_self() + 1) << 48));
}

static int checked_preference(const struct plait_rwlock* lock) {
    int preference = lock->preference;
    if ((unsigned)preference > PLAIT_PREFER_WRITER_NONRECURSIVE) {
        LOCK_MISUSE("use of a rwlock that is destroyed or not initialised");
        return 0;
    }
    return preference;
}

static plait_word excluded_by(int share) {
    return share == WRITER ? ALL_BITS : ~HOLDERS | WRITER;
}

static int acquire(struct plait_rwlock* lock, int share) {
    _Bool queues = checked_preference(lock) == PLAIT_PREFER_WRITER_NONRECURSIVE;
    if (share == WRITER && queues) {
        CELL_ADD(lock, WAITING_WRITER, __ATOMIC_RELAXED);
        __plait_cell_add(lock, PLAIT_WAIT_CLEAR, HOLDERS, WRITER - WAITING_WRITER,
                         __ATOMIC_ACQUIRE);
    } else {
        __plait_cell_add(lock, PLAIT_WAIT_CLEAR, excluded_by(share), share, __ATOMIC_ACQUIRE);
    }
    CELL_ADD(own_share(lock), share, __ATOMIC_RELAXED);
    return 0;
}

static int attempt(struct plait_rwlock* lock, int share, plait_word excluding, int writer_error,
                   int busy_error) {
    _Bool busy =
        __plait_cell_add(lock, PLAIT_IF_CLEAR, excluding, share, __ATOMIC_ACQUIRE | PLAIT_ATTEMPT) &
        excluding;
    plait_word held = CELL_ADD(own_share(lock), __plait_select(busy, 0, share), __ATOMIC_RELAXED);
    return ERROR_IF(busy, __plait_select(held == WRITER, writer_error, busy_error));
}

static int try_acquire(struct plait_rwlock* lock, int share) {
    checked_preference(lock);
    plait_word excluding = excluded_by(share);
    return is_seen_set(lock, excluding) ? PLAIT_EBUSY
                                        : attempt(lock, share, excluding, PLAIT_EBUSY, PLAIT_EBUSY);
}

/* A wait that may time out at any moment either finds the lock free or gives up. */
static int acquire_by(struct plait_rwlock* lock, int share, const struct plait_timespec* deadline) {
    if (is_invalid_time(deadline)) {
        return PLAIT_EINVAL;
    }
    _Bool queues = checked_preference(lock) == PLAIT_PREFER_WRITER_NONRECURSIVE;
    if (is_seen_set(own_share(lock), WRITER)) {
        return PLAIT_EDEADLK;
    }
    if (share == WRITER && queues) {
        CELL_ADD(lock, WAITING_WRITER, __ATOMIC_RELAXED);
        int error = attempt(lock, WRITER, HOLDERS, PLAIT_EDEADLK, PLAIT_ETIMEDOUT);
        CELL_ADD(lock, -WAITING_WRITER, __ATOMIC_RELAXED);
        return error;
    }
    return attempt(lock, share, excluded_by(share), PLAIT_EDEADLK, PLAIT_ETIMEDOUT);
}

int pthread_rwlock_init(struct plait_rwlock* lock,
                        const struct plait_rwlock_attributes* attributes) {
    lock->preference = attributes ? attributes->preference : 0;
    require_not_held(__plait_cell_load(lock, PLAIT_UNFENCED) != 0);
    return 0;
}

int pthread_rwlock_destroy(struct plait_rwlock* lock) {
    checked_preference(lock);
    if (__plait_cell_load(lock, PLAIT_UNFENCED)) {
        LOCK_MISUSE("destruction of a rwlock that is locked");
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
    checked_preference(lock);
    unsigned long held = __plait_cell_load(own_share(lock), __ATOMIC_RELAXED);
    if (held == 0) {
        __plait_violation(PLAIT_LOCK_MISUSE, "unlock of a rwlock that the thread does not hold");
    }
    plait_word share = __plait_select(held == WRITER, WRITER, READER);
    CELL_ADD(own_share(lock), -share, __ATOMIC_RELAXED);
    CELL_ADD(lock, -share, __ATOMIC_RELEASE);
    return 0;
}
