#include "thread.h"

#include "exit.h"
#include "robust_mutex.h"

static void inherit(unsigned long child, enum thread_cell cell, plait_word mask) {
    plait_word own = __plait_cell_load(THREAD_CELL(__plait_self(), cell), PLAIT_UNFENCED);
    __plait_cell_store(THREAD_CELL(child, cell), own & mask, PLAIT_UNFENCED);
}

void __plait_spawn(thread_handle* handle, _Bool detached, void (*body)(void*, void*), void* routine,
                   void* argument) {
    unsigned long id = __plait_reserve_thread();
    plait_word child = id < LISTED_THREADS ? (plait_word)1 << id : UNLISTED_CHILD;
    __plait_cell_add(THREAD_CELL(__plait_self(), CHILDREN_CELL), PLAIT_IF_CLEAR, child, child,
                     __ATOMIC_RELAXED);
    if (detached) {
        __plait_cell_store(THREAD_CELL(id, CLAIM_CELL), CLAIMED_BY_DETACH, __ATOMIC_RELAXED);
    }
    if (HAS_SIGNAL_MASKS) {
        inherit(id, SIGNALS_CELL, ~0UL);
    }
    if (NAMES_ARE_READ) {
        inherit(id, NAME_CELL, ALL_BITS);
    }
    *handle = id + 1;
    __plait_start_thread(id, body, routine, argument);
}

_Noreturn void __plait_finish_thread(void* result) {
    DESTROY_THREAD_LOCALS();
    unsigned long id = __plait_self();
    unsigned long run_destructors =
        __plait_cell_load(THREAD_CELL(id, DESTRUCTOR_CELL), PLAIT_UNFENCED);
    if (run_destructors) {
        ((void (*)(void))run_destructors)();
    }
    if (HAS_ROBUST_MUTEXES) {
        __plait_abandon_robust_mutexes();
    }
    __plait_end_thread_locals();
    __plait_cell_store(THREAD_CELL(id, RESULT_CELL), HAS_RESULT | (unsigned long)result,
                       __ATOMIC_RELAXED);
    __plait_end_thread();
}

static void run_thread(void* routine, void* argument) {
    __plait_finish_thread(((void* (*)(void*))routine)(argument));
}

int pthread_create(thread_handle* handle, const struct plait_thread_attributes* attributes,
                   void* (*routine)(void*), void* argument) {
    int start = attributes ? attributes->start : PLAIT_JOINABLE;
    if (start > PLAIT_DETACHED) {
        return PLAIT_EINVAL;
    }
    __plait_spawn(handle, start == PLAIT_DETACHED, run_thread, (void*)routine, argument);
    return 0;
}

_Bool __plait_has_ended(thread_handle handle) {
    if (handle == 0) {
        __plait_violation(PLAIT_CRASH, "use of a thread that was never created");
    }
    unsigned long id = handle - 1;
    if (id == __plait_self() || !has_result(id)) {
        return 0;
    }
    if (claim_on(id) != UNCLAIMED) {
        __plait_violation(PLAIT_LOCK_MISUSE,
                          "use of a thread that has ended and is detached or joined");
    }
    return 1;
}

thread_handle pthread_self(void) {
    return __plait_self() + 1;
}

int pthread_equal(thread_handle left, thread_handle right) {
    return left == right;
}
