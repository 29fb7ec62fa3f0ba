#include "exit.h"

#include "primitives.h"

void __plait_run_destructors(void);

void (*__plait_exit_handlers)(int status);

_Noreturn void exit(int status) {
    void (*run_handlers)(int) = __atomic_load_n(&__plait_exit_handlers, __ATOMIC_RELAXED);
    if (run_handlers) {
        run_handlers(status);
    }
    __plait_run_destructors();
    __plait_exit(status);
}

_Noreturn void _exit(int status) {
    __plait_exit(status);
}

_Noreturn void _Exit(int status) {
    __plait_exit(status);
}
