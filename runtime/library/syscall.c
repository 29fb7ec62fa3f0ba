/* Futexes. A lock per queue plays the kernel's bucket lock, which makes the test of the word and
 * going to sleep one step as far as any waker can tell. */
#include "sleepers.h"

int __plait_gettid(void);

static int futex_wait(unsigned* word, void* queue, unsigned expected,
                      const struct plait_timespec* timeout) {
    _Bool timed = timeout != NULL;
    if (timed && (is_invalid_time(timeout) | (timeout->seconds < 0))) {
        return fail_with(PLAIT_EINVAL);
    }
    __plait_lock(queue);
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

static void require_every_bit(unsigned bitset) {
    if (bitset != ~0U) {
        __plait_refusal("futex bitsets are not modelled: use FUTEX_BITSET_MATCH_ANY");
    }
}

static int futex(__builtin_va_list arguments) {
    unsigned* word = __builtin_va_arg(arguments, unsigned*);
    if ((unsigned long)word % sizeof *word != 0) {
        return fail_with(PLAIT_EINVAL);
    }
    int flagged = __builtin_va_arg(arguments, int);
    int operation = flagged & ~(PLAIT_FUTEX_PRIVATE | PLAIT_FUTEX_CLOCK_REALTIME);
    /* Linux keeps the private and the shared sleepers of a word apart. */
    void* queue = flagged & PLAIT_FUTEX_PRIVATE ? word : CELL_OF(word, SHARED_FUTEX_CELL);
    unsigned value = __builtin_va_arg(arguments, unsigned);
    if (operation == PLAIT_FUTEX_WAKE) {
        return futex_wake(queue, (int)value);
    }
    const struct plait_timespec* timeout = __builtin_va_arg(arguments, struct plait_timespec*);
    if (operation == PLAIT_FUTEX_WAIT) {
        return futex_wait(word, queue, value, timeout);
    }
    if (operation != PLAIT_FUTEX_WAIT_BITSET && operation != PLAIT_FUTEX_WAKE_BITSET) {
        __plait_refusal("this futex operation is not modelled: use FUTEX_WAIT and FUTEX_WAKE");
    }
    (void)__builtin_va_arg(arguments, unsigned*);
    require_every_bit(__builtin_va_arg(arguments, unsigned));
    return operation == PLAIT_FUTEX_WAIT_BITSET ? futex_wait(word, queue, value, timeout)
                                                : futex_wake(queue, (int)value);
}

long syscall(long number, ...) {
    if (number == PLAIT_SYS_GETTID) {
        return __plait_gettid();
    }
    if (number == PLAIT_SYS_SCHED_YIELD) {
        return 0;
    }
    if (number != PLAIT_SYS_FUTEX) {
        __plait_refusal(
            "only the system calls futex, gettid and sched_yield are modelled: "
            "define `syscall` in the test to supply others");
    }
    __builtin_va_list arguments;
    __builtin_va_start(arguments, number);
    long result = futex(arguments);
    __builtin_va_end(arguments);
    return result;
}
