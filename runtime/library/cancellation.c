/* Deferred cancellation. POSIX gives a request no happens-before, so its orders are relaxed. */
#include "cancellation.h"

#define PTHREAD_CANCELED ((void*)-1)

/* The bits of a thread's CANCELLATION_CELL. For reports, a request also puts the thread's id in the
 * upper half, and acting on it is a step. */
enum { REQUESTED = 1, ACTS_AT_ONCE = 2, ACTED = 4, ID_SHIFT = 64 };

/* The front end makes this constant. */
_Bool __plait_program_mentions_pthread_setcanceltype(void);

static _Thread_local int is_disabled;
static _Thread_local int is_asynchronous;
static _Thread_local _Bool is_exiting;

static void* own_cell(void) {
    return THREAD_CELL(__plait_self(), CANCELLATION_CELL);
}

_Bool __plait_is_cancelled(void) {
    if (is_disabled | is_exiting) {
        return 0;
    }
    return __plait_cell_load(own_cell(), PLAIT_UNFENCED) & REQUESTED;
}

_Noreturn void __plait_act_on_cancellation(void) {
    CELL_ADD(own_cell(), ACTED, PLAIT_UNFENCED);
    pthread_exit(PTHREAD_CANCELED);
}

/* Acting is choice 0, so a loop around an optional point is no livelock. */
void __plait_test_cancellation(_Bool is_optional) {
    if (__plait_is_cancelled() && !(is_optional && __plait_choose())) {
        __plait_act_on_cancellation();
    }
}

/* Tells pthread_cancel whether a request would take effect wherever the caller is. */
static void publish_settings(void) {
    if (!__plait_program_mentions_pthread_setcanceltype()) {
        return;
    }
    if (is_asynchronous & !is_disabled & !is_exiting) {
        __plait_cell_add(own_cell(), PLAIT_IF_CLEAR, ACTS_AT_ONCE, ACTS_AT_ONCE, PLAIT_UNFENCED);
        cancellation_point();
    } else {
        __plait_cell_add(own_cell(), PLAIT_IF_SET, ACTS_AT_ONCE, -ACTS_AT_ONCE, PLAIT_UNFENCED);
    }
}

void __plait_ignore_cancellation(void) {
    is_exiting = 1;
    publish_settings();
}

/* The lowest bit is the program's setting. */
void __plait_suspend_cancellation(int change) {
    is_disabled += 2 * change;
}

_Noreturn void __plait_await_cancellation(void) {
    if (CAN_BE_CANCELLED) {
        if (!(is_disabled | is_exiting)) {
            __plait_cell_add(own_cell(), PLAIT_WAIT_SET, REQUESTED, 0, PLAIT_UNFENCED);
            __plait_act_on_cancellation();
        }
    }
    __plait_cell_add(own_cell(), PLAIT_WAIT_SET, 0, 0, PLAIT_UNFENCED);
    __builtin_unreachable();
}

int pthread_cancel(thread_handle handle) {
    if (!CAN_BE_CANCELLED) {
        __plait_refusal(
            "pthread_cancel is modelled only under its own name: call it as <pthread.h> has it");
    }
    void* cell = THREAD_CELL(handle - 1, CANCELLATION_CELL);
    if (__plait_has_ended(handle) || is_seen_set(cell, REQUESTED)) {
        return 0;
    }
    plait_word request = (plait_word)(handle - 1) << ID_SHIFT | REQUESTED;
    if (__plait_cell_add(cell, PLAIT_IF_CLEAR, REQUESTED, request, __ATOMIC_RELAXED) ==
        ACTS_AT_ONCE) {
        if (handle != pthread_self()) {
            __plait_refusal(
                "asynchronous cancellation is not modelled: leave the thread's type at "
                "PTHREAD_CANCEL_DEFERRED, and let it call pthread_testcancel");
        }
        __plait_act_on_cancellation();
    }
    return 0;
}

void pthread_testcancel(void) {
    cancellation_point();
}

static int exchange_setting(int* setting, int value, int* old) {
    if ((unsigned)value > 1) {
        return PLAIT_EINVAL;
    }
    if (old) {
        *old = *setting & 1;
    }
    *setting = value;
    if (CAN_BE_CANCELLED) {
        publish_settings();
    }
    return 0;
}

int pthread_setcancelstate(int state, int* old) {
    return exchange_setting(&is_disabled, state, old);
}

int pthread_setcanceltype(int type, int* old) {
    return exchange_setting(&is_asynchronous, type, old);
}
