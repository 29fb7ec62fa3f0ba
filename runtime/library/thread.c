#include "thread.h"

void __plait_spawn(thread_handle* handle, _Bool detached, void (*body)(void*, void*), void* routine,
                   void* argument) {
    unsigned long id = __plait_reserve_thread();
    plait_word child = id < LISTED_THREADS ? (plait_word)1 << id : UNLISTED_CHILD;
    __plait_cell_add(THREAD_CELL(__plait_self(), CHILDREN_CELL), PLAIT_IF_CLEAR, child, child,
                     __ATOMIC_RELAXED);
    if (detached) {
        __plait_cell_store(THREAD_CELL(id, CLAIM_CELL), 1, __ATOMIC_RELAXED);
    }
    *handle = id + 1;
    __plait_start_thread(id, body, routine, argument);
}

_Noreturn void __plait_finish_thread(void* result) {
    unsigned long id = __plait_self();
    unsigned long run_destructors =
        __plait_cell_load(THREAD_CELL(id, DESTRUCTOR_CELL), __ATOMIC_RELAXED);
    if (run_destructors) {
        ((void (*)(void))run_destructors)();
    }
    __plait_end_thread_locals();
    __plait_cell_store(THREAD_CELL(id, RESULT_CELL), (unsigned long)result, __ATOMIC_RELAXED);
    __plait_end_thread();
}

static void run_thread(void* routine, void* argument) {
    __plait_finish_thread(((void* (*)(void*))routine)(argument));
}

int pthread_create(thread_handle* handle, const struct plait_thread_attributes* attributes,
                   void* (*routine)(void*), void* argument) {
    __plait_spawn(handle, attributes && attributes->detach_state == PLAIT_DETACHED, run_thread,
                  (void*)routine, argument);
    return 0;
}

static _Bool was_claimed(unsigned long id) {
    return __plait_cell_add(THREAD_CELL(id, CLAIM_CELL), PLAIT_IF_CLEAR, 1, 1, __ATOMIC_RELAXED) &
           1;
}

int pthread_join(thread_handle handle, void** result) {
    unsigned long id = handle - 1;
    if (was_claimed(id)) {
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
    if (was_claimed(handle - 1)) {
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
