#include "thread.h"

#define HAS_RESULT ((plait_word)1 << 64)

void __plait_spawn(thread_handle* handle, _Bool detached, void (*body)(void*, void*), void* routine,
                   void* argument) {
    unsigned long id = __plait_reserve_thread();
    plait_word child = id < LISTED_THREADS ? (plait_word)1 << id : UNLISTED_CHILD;
    __plait_cell_add(THREAD_CELL(__plait_self(), CHILDREN_CELL), PLAIT_IF_CLEAR, child, child,
                     __ATOMIC_RELAXED);
    if (detached) {
        __plait_cell_store(THREAD_CELL(id, CLAIM_CELL), CLAIMED_BY_DETACH, __ATOMIC_RELAXED);
    }
    *handle = id + 1;
    __plait_start_thread(id, body, routine, argument);
}

_Noreturn void __plait_finish_thread(void* result) {
    unsigned long id = __plait_self();
    unsigned long run_destructors =
        __plait_cell_load(THREAD_CELL(id, DESTRUCTOR_CELL), PLAIT_UNFENCED);
    if (run_destructors) {
        ((void (*)(void))run_destructors)();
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

static _Bool was_claimed(unsigned long id, enum thread_claim claim) {
    return __plait_cell_add(THREAD_CELL(id, CLAIM_CELL), PLAIT_IF_CLEAR, ALL_BITS, claim,
                            __ATOMIC_RELAXED) != UNCLAIMED;
}

static enum thread_claim claim_on(unsigned long id) {
    return __plait_cell_load(THREAD_CELL(id, CLAIM_CELL), PLAIT_UNFENCED);
}

_Bool __plait_has_ended(thread_handle handle) {
    if (handle == 0) {
        __plait_violation(PLAIT_CRASH, "use of a thread that was never created");
    }
    unsigned long id = handle - 1;
    if (id == __plait_self() ||
        !(__plait_cell_load(THREAD_CELL(id, RESULT_CELL), PLAIT_UNFENCED) & HAS_RESULT)) {
        return 0;
    }
    if (claim_on(id) != UNCLAIMED) {
        __plait_violation(PLAIT_LOCK_MISUSE,
                          "use of a thread that has ended and is detached or joined");
    }
    return 1;
}

int pthread_join(thread_handle handle, void** result) {
    unsigned long id = handle - 1;
    if (id == __plait_self() && claim_on(id) != CLAIMED_BY_DETACH) {
        return PLAIT_EDEADLK;
    }
    if (was_claimed(id, CLAIMED_BY_JOIN)) {
        __plait_violation(PLAIT_LOCK_MISUSE, "join of a thread that is detached or already joined");
    }
    __plait_join(id);
    if (result) {
        *result =
            (void*)(unsigned long)__plait_cell_load(THREAD_CELL(id, RESULT_CELL), __ATOMIC_RELAXED);
    }
    return 0;
}

int pthread_detach(thread_handle handle) {
    if (handle == 0) {
        __plait_violation(PLAIT_CRASH, "detach of a thread that was never created");
    }
    if (was_claimed(handle - 1, CLAIMED_BY_DETACH)) {
        __plait_violation(PLAIT_LOCK_MISUSE,
                          "detach of a thread that is joined or already detached");
    }
    return 0;
}

thread_handle pthread_self(void) {
    return __plait_self() + 1;
}

int pthread_equal(thread_handle left, thread_handle right) {
    return left == right;
}
