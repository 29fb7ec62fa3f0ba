/* The threads asleep on a condition variable or a futex: a hidden cell with one bit per thread id.
 * The orders are relaxed, since waking a thread gives no happens-before. */
#pragma once

#include "thread.h"

enum { SLEEPER_LIMIT = 128 };

/* Per thread, and a power of two. A wait releases its mutex, so a loop around it never stutters:
 * with no limit, every such loop would reach the bound on unrolling. */
enum { SPURIOUS_WAKEUP_LIMIT = 2 };

enum early_wakeup { NO_EARLY_WAKEUP, TIMEOUT, SPURIOUS_WAKEUP };

static inline _Bool take_spurious_wakeup(void) {
    return __plait_cell_add(THREAD_CELL(__plait_self(), SPURIOUS_WAKEUPS_CELL), PLAIT_IF_CLEAR,
                            SPURIOUS_WAKEUP_LIMIT, 1, __ATOMIC_RELAXED) < SPURIOUS_WAKEUP_LIMIT;
}

/* A wait that ends early never joins the sleepers, so it takes no other thread's signal. Timing out
 * is choice 0, which makes a futex loop that only ever times out a livelock. */
static inline enum early_wakeup choose_early_wakeup(_Bool timed) {
    if (timed && !__plait_choose()) {
        return TIMEOUT;
    }
    if (__plait_option(PLAIT_SPURIOUS_WAKEUPS) && __plait_choose() && take_spurious_wakeup()) {
        return SPURIOUS_WAKEUP;
    }
    return NO_EARLY_WAKEUP;
}

/* Returns the caller's bit. */
static inline plait_word join_sleepers(void* key) {
    unsigned long id = __plait_self();
    if (id >= SLEEPER_LIMIT) {
        __plait_refusal(
            "only the first 128 threads can wait on a condition variable or futex: "
            "check the program with fewer threads");
    }
    plait_word bit = (plait_word)1 << id;
    CELL_ADD(key, bit, __ATOMIC_RELAXED);
    return bit;
}

/* A timed wait is never part of a deadlock: the runs in which nobody wakes it are those in which
 * it chose to time out. */
static inline void await_wakeup(void* key, plait_word bit, _Bool timed, int order) {
    if (!timed) {
        __plait_cell_add(key, PLAIT_WAIT_CLEAR, bit, 0, order);
    } else if (__plait_cell_add(key, PLAIT_IF_SET, bit, 0, order) & bit) {
        __plait_assumption_failed();
    }
}
