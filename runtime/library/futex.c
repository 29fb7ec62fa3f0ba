/* Futexes. A lock per queue plays the kernel's bucket lock, which makes the test of the word and
 * going to sleep one step as far as any waker can tell. */
#include "sleepers.h"

static int futex_wait(unsigned* word, void* queue, unsigned expected, _Bool timed) {
    __plait_lock(queue);
    /* Linux has this fence. In the other models, the lock is one. */
    if (__plait_option(PLAIT_OLD_STORES)) {
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    }
    if (__atomic_load_n(word, __ATOMIC_RELAXED) != expected) {
        __plait_unlock(queue);
        return fail_with(PLAIT_EAGAIN);
    }
    enum early_wakeup early = choose_early_wakeup(timed);
    if (early != NO_EARLY_WAKEUP) {
        __plait_unlock(queue);
        return early == TIMEOUT ? fail_with(PLAIT_ETIMEDOUT) : 0;
    }
    plait_word bit = join_sleepers(queue);
    __plait_unlock(queue);
    await_wakeup(queue, bit, timed, __ATOMIC_RELAXED);
    return 0;
}

/* It never touches the word, which may have been freed. Linux takes a limit below 1 for 1. */
static int futex_wake(void* queue, int limit) {
    int woken = 0;
    __plait_lock(queue);
    if (limit >= SLEEPER_LIMIT) {
        plait_word sleepers = __plait_cell_load(queue, __ATOMIC_RELAXED);
        __plait_cell_store(queue, 0, __ATOMIC_RELAXED);
        woken = __builtin_popcountl(sleepers) + __builtin_popcountl(sleepers >> 64);
    } else {
        int attempts = 0;
        do {
            woken += __plait_cell_clear_one(queue, __ATOMIC_RELAXED) != 0;
        } while (++attempts < limit);
    }
    __plait_unlock(queue);
    return woken;
}

/* The checks come in the order in which Linux makes them. */
long __plait_futex(__builtin_va_list arguments) {
    unsigned* word = __builtin_va_arg(arguments, unsigned*);
    int flagged = __builtin_va_arg(arguments, int);
    unsigned value = __builtin_va_arg(arguments, unsigned);
    int operation = flagged & ~(PLAIT_FUTEX_PRIVATE | PLAIT_FUTEX_CLOCK_REALTIME);
    _Bool waits = operation == PLAIT_FUTEX_WAIT || operation == PLAIT_FUTEX_WAIT_BITSET;
    _Bool has_bitset = operation == PLAIT_FUTEX_WAIT_BITSET || operation == PLAIT_FUTEX_WAKE_BITSET;
    if (!waits && !has_bitset && operation != PLAIT_FUTEX_WAKE) {
        __plait_refusal("this futex operation is not modelled: use FUTEX_WAIT and FUTEX_WAKE");
    }
    const struct plait_timespec* timeout =
        waits || has_bitset ? __builtin_va_arg(arguments, struct plait_timespec*) : NULL;
    if (waits && timeout && is_invalid_duration(timeout)) {
        return fail_with(PLAIT_EINVAL);
    }
    if ((flagged & PLAIT_FUTEX_CLOCK_REALTIME) && operation != PLAIT_FUTEX_WAIT_BITSET) {
        return fail_with(PLAIT_ENOSYS);
    }
    if (has_bitset) {
        (void)__builtin_va_arg(arguments, unsigned*);
        unsigned bitset = __builtin_va_arg(arguments, unsigned);
        if (bitset == 0) {
            return fail_with(PLAIT_EINVAL);
        }
        if (bitset != ~0U) {
            __plait_refusal("futex bitsets are not modelled: use FUTEX_BITSET_MATCH_ANY");
        }
    }
    if ((unsigned long)word % sizeof *word != 0) {
        return fail_with(PLAIT_EINVAL);
    }
    _Bool is_private = flagged & PLAIT_FUTEX_PRIVATE;
    if (!is_private && !word) {
        return fail_with(PLAIT_EFAULT);
    }
    /* Linux keeps the private and the shared sleepers of a word apart. */
    void* queue = is_private ? word : CELL_OF(word, SHARED_FUTEX_CELL);
    return waits ? futex_wait(word, queue, value, timeout != NULL) : futex_wake(queue, (int)value);
}
