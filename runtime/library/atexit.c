#include "exit.h"
#include "model.h"

struct handler {
    struct handler* older;
    void (*plain)(void);
    void (*with_status)(int, void*);
    void* argument;
};

/* Each list is guarded by the lock at its address, as in glibc. */
static struct handler* exit_list;
static struct handler* quick_exit_list;

static int push(struct handler** list, void (*plain)(void), void (*with_status)(int, void*),
                void* argument) {
    struct handler* handler =
        __plait_allocate(sizeof *handler, PLAIT_MALLOC_ALIGNMENT, PLAIT_NOT_FROM_MALLOC);
    handler->plain = plain;
    handler->with_status = with_status;
    handler->argument = argument;
    __plait_lock(list);
    handler->older = *list;
    *list = handler;
    __plait_unlock(list);
    return 0;
}

/* A handler may register others, so the list is unlocked while it runs. */
static void run(struct handler** list, int status) {
    for (;;) {
        __plait_lock(list);
        struct handler* handler = *list;
        if (!handler) {
            __plait_unlock(list);
            return;
        }
        *list = handler->older;
        __plait_unlock(list);
        if (handler->with_status) {
            handler->with_status(status, handler->argument);
        } else {
            handler->plain();
        }
    }
}

static void run_exit_list(int status) {
    run(&exit_list, status);
}

int atexit(void (*function)(void)) {
    __atomic_store_n(&__plait_exit_handlers, run_exit_list, __ATOMIC_RELAXED);
    return push(&exit_list, function, NULL, NULL);
}

int on_exit(void (*function)(int, void*), void* argument) {
    __atomic_store_n(&__plait_exit_handlers, run_exit_list, __ATOMIC_RELAXED);
    return push(&exit_list, NULL, function, argument);
}

int at_quick_exit(void (*function)(void)) {
    return push(&quick_exit_list, function, NULL, NULL);
}

_Noreturn void quick_exit(int status) {
    run(&quick_exit_list, status);
    __plait_exit(status);
}
