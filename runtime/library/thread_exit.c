/* Ending a thread early, and the cleanup handlers that this runs. */
#include "cancellation.h"
#include "exit.h"
#include "include/plait/cleanup.h"

static _Thread_local struct __plait_cleanup* newest_cleanup;

void __plait_cleanup_push(struct __plait_cleanup* cleanup, void (*routine)(void*), void* argument) {
    cleanup->__routine = routine;
    cleanup->__argument = argument;
    cleanup->__older = newest_cleanup;
    newest_cleanup = cleanup;
}

void __plait_cleanup_pop(struct __plait_cleanup* cleanup, int execute) {
    newest_cleanup = cleanup->__older;
    if (execute) {
        cleanup->__routine(cleanup->__argument);
    }
}

/* Once the main thread has ended, the process exits with its last thread. A child's id is above
 * its parent's, so one pass meets them all. */
static void exit_after_last_thread(void* unused_first, void* unused_second) {
    (void)unused_first;
    (void)unused_second;
    plait_word threads = 0;
    for (unsigned long id = 0; id < LISTED_THREADS; id++) {
        if (id == 0 || (threads >> id & 1)) {
            __plait_join(id);
            threads |= __plait_cell_load(THREAD_CELL(id, CHILDREN_CELL), __ATOMIC_RELAXED);
        }
    }
    if (threads & UNLISTED_CHILD) {
        __plait_refusal(
            "the main thread ends before the process in a program of more than 128 threads: "
            "join the threads and return from main");
    }
    exit(0);
}

_Noreturn void pthread_exit(void* result) {
    if (CAN_BE_CANCELLED) {
        __plait_ignore_cancellation();
    }
    for (struct __plait_cleanup* cleanup; (cleanup = newest_cleanup);) {
        __plait_cleanup_pop(cleanup, 1);
    }
    __plait_end_locals();
    if (__plait_self() == 0) {
        __plait_start_thread(__plait_reserve_thread(), exit_after_last_thread, NULL, NULL);
    }
    __plait_finish_thread(result);
}
