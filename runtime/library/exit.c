#include "exit.h"

#include "primitives.h"

void __plait_run_destructors(void);

void (*__plait_exit_handlers)(int status);

/* The key of a hidden cell that is set once the destructors have begun. */
static const plait_word destructors_begun;

static void run_handlers(int status) {
    void (*run)(int) = __atomic_load_n(&__plait_exit_handlers, __ATOMIC_RELAXED);
    if (run) {
        run(status);
    }
}

/* A destructor may register a handler, or call `exit` again, which skips the other destructors. */
_Noreturn void exit(int status) {
    DESTROY_THREAD_LOCALS();
    run_handlers(status);
    if (!__plait_cell_add((void*)&destructors_begun, PLAIT_IF_CLEAR, 1, 1, PLAIT_UNFENCED)) {
        __plait_run_destructors();
        run_handlers(status);
    }
    __plait_exit(status);
}

_Noreturn void _exit(int status) {
    __plait_exit(status);
}

_Noreturn void _Exit(int status) {
    __plait_exit(status);
}
