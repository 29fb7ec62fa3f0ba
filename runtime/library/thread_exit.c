/* Ending a thread early. */
#include "cancellation.h"
#include "exit.h"
#include "include/plait/cleanup.h"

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
    __plait_run_cleanup_handlers();
    __plait_end_locals();
    if (__plait_self() == 0) {
        __plait_start_thread(__plait_reserve_thread(), exit_after_last_thread, NULL, NULL);
    }
    __plait_finish_thread(result);
}
