/* Cancellation points. A program that never mentions pthread_cancel gets no step from them. */
#pragma once

#include "thread.h"

/* The front end makes this constant. */
_Bool __plait_program_mentions_pthread_cancel(void);

#define CAN_BE_CANCELLED __plait_program_mentions_pthread_cancel()

/* Whether the caller has a request that it must act on. It orders nothing. */
_Bool __plait_is_cancelled(void);
_Noreturn void __plait_act_on_cancellation(void);
void __plait_test_cancellation(_Bool is_optional);
/* No cancellation point acts any more, since the caller is on its way out. */
void __plait_ignore_cancellation(void);
/* No cancellation point acts between a call with 1 and one with -1. */
void __plait_suspend_cancellation(int change);
/* Blocks until the caller is cancelled, and else for good. */
_Noreturn void __plait_await_cancellation(void);

static inline void cancellation_point(void) {
    if (CAN_BE_CANCELLED) {
        __plait_test_cancellation(0);
    }
}

/* For a call that may act on a request or not, as printf does only if it has to write. */
static inline void optional_cancellation_point(void) {
    if (CAN_BE_CANCELLED) {
        __plait_test_cancellation(1);
    }
}

/* `__plait_cell_add` with a guard that waits, as a cancellation point while it does. A step can
 * wait for only one cell, so it polls the two. */
static inline plait_word cancellable_cell_add(void* key, enum plait_guard guard, plait_word mask,
                                              plait_word delta, int order) {
    if (CAN_BE_CANCELLED) {
        _Bool wants_set = guard == PLAIT_WAIT_SET;
        for (;;) {
            plait_word old = __plait_cell_add(key, wants_set ? PLAIT_IF_SET : PLAIT_IF_CLEAR, mask,
                                              delta, order);
            if (((old & mask) != 0) == wants_set) {
                return old;
            }
            cancellation_point();
            __plait_still_blocked(key);
        }
    }
    return __plait_cell_add(key, guard, mask, delta, order);
}
