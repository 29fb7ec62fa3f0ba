/* A thread's stack of cleanup handlers. It is a list of records in the frames that push them, or,
 * in a program that cancels threads, an array of copies. There a loop may be left at any of its
 * calls, and to follow a stored pointer into its frame would keep it from being cyclic. */
#include "cancellation.h"
#include "include/plait/cleanup.h"

enum { HANDLER_LIMIT = 256, ROUTINE_SHIFT = 64 };

static _Thread_local struct __plait_cleanup* newest_cleanup;

static _Thread_local unsigned long depth;
/* Each has its routine above its argument. */
static _Thread_local plait_word handlers[HANDLER_LIMIT];

static plait_word handler_of(void (*routine)(void*), void* argument) {
    return (plait_word)(unsigned long)routine << ROUTINE_SHIFT | (unsigned long)argument;
}

void __plait_cleanup_push(struct __plait_cleanup* cleanup, void (*routine)(void*), void* argument) {
    cleanup->__routine = routine;
    cleanup->__argument = argument;
    if (CAN_BE_CANCELLED) {
        unsigned long index = depth;
        if (index == HANDLER_LIMIT) {
            __plait_refusal("a thread can have at most 256 cleanup handlers: check a smaller test");
        }
        cleanup->__index = index;
        handlers[index] = handler_of(routine, argument);
        depth = index + 1;
    } else {
        cleanup->__older = newest_cleanup;
        newest_cleanup = cleanup;
    }
}

void __plait_cleanup_pop(struct __plait_cleanup* cleanup, int execute) {
    if (CAN_BE_CANCELLED) {
        depth = cleanup->__index;
    } else {
        newest_cleanup = cleanup->__older;
    }
    if (execute) {
        cleanup->__routine(cleanup->__argument);
    }
}

/* For a variable with a `cleanup` attribute, in C that is lowered as C++. */
void __plait_cleanup_add(void* record, void* routine, void* variable) {
    __plait_cleanup_push(record, (void (*)(void*))(unsigned long)routine, variable);
}

void __plait_cleanup_drop(void* record) {
    __plait_cleanup_pop(record, 0);
}

static void run_abandoned_handler(void* unused) {
    (void)unused;
    __plait_violation(PLAIT_CRASH,
                      "the thread ends with a cleanup handler whose block it has left without "
                      "pthread_cleanup_pop");
}

/* In the list, such a handler is a record that has ended. */
void __plait_cleanup_leave(struct __plait_cleanup* cleanup) {
    if (CAN_BE_CANCELLED) {
        unsigned long index = cleanup->__index;
        if (depth > index) {
            handlers[index] = handler_of(run_abandoned_handler, NULL);
        }
    }
}

void __plait_run_cleanup_handlers(void) {
    if (CAN_BE_CANCELLED) {
        for (unsigned long count; (count = depth);) {
            plait_word handler = handlers[count - 1];
            depth = count - 1;
            ((void (*)(void*))(unsigned long)(handler >> ROUTINE_SHIFT))(
                (void*)(unsigned long)handler);
        }
    } else {
        for (struct __plait_cleanup* cleanup; (cleanup = newest_cleanup);) {
            __plait_cleanup_pop(cleanup, 1);
        }
    }
}
