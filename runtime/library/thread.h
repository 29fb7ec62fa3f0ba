/* What the POSIX and C11 thread functions share. */
#pragma once

#include "model.h"

/* A handle is its thread's id plus one, since programs use 0 for "no thread". */
typedef unsigned long thread_handle;

/* A thread's hidden cells. They are apart so that the thread and its joiner never conflict. */
enum thread_cell {
    RESULT_CELL,     /* the result, and above it a bit that says that there is one */
    CLAIM_CELL,      /* a `thread_claim`, set by the one join or detach that a thread allows */
    DESTRUCTOR_CELL, /* a function to call at the end, once the thread has a key's value */
    CHILDREN_CELL,   /* a bit per id, and UNLISTED_CHILD for those that have none */
    SPURIOUS_WAKEUPS_CELL,
    CANCELLATION_CELL,
    SIGNALS_CELL,
    NAME_CELL,
    THREAD_CELLS
};

enum thread_claim { UNCLAIMED, CLAIMED_BY_JOIN, CLAIMED_BY_DETACH };

enum { UNLISTED_CHILD = 1, LISTED_THREADS = 128 };

/* The keys lie below every object and function. */
#define THREAD_CELL(id, cell) ((void*)(0x1000 + 16 * ((id) * THREAD_CELLS + (cell))))

/* The front end makes these constant. */
_Bool __plait_program_mentions_pthread_sigmask(void);
_Bool __plait_program_mentions_sigprocmask(void);
_Bool __plait_program_mentions_pthread_getname_np(void);
_Bool __plait_program_mentions_prctl(void);

/* Only programs that can tell pay for what a new thread inherits. */
#define HAS_SIGNAL_MASKS \
    (__plait_program_mentions_pthread_sigmask() || __plait_program_mentions_sigprocmask())
#define NAMES_ARE_READ \
    (__plait_program_mentions_pthread_getname_np() || __plait_program_mentions_prctl())

#define HAS_RESULT ((plait_word)1 << 64)

/* Whether the thread has nothing left to do but end. */
static inline _Bool has_result(unsigned long id) {
    return (__plait_cell_load(THREAD_CELL(id, RESULT_CELL), PLAIT_UNFENCED) & HAS_RESULT) != 0;
}

static inline enum thread_claim claim_on(unsigned long id) {
    return __plait_cell_load(THREAD_CELL(id, CLAIM_CELL), PLAIT_UNFENCED);
}

void __plait_spawn(thread_handle* handle, _Bool detached, void (*body)(void*, void*), void* routine,
                   void* argument);
_Noreturn void __plait_finish_thread(void* result);
/* For a call that acts on a thread. A violation if the handle is no longer good. */
_Bool __plait_has_ended(thread_handle handle);

int pthread_join(thread_handle handle, void** result);
int pthread_detach(thread_handle handle);
thread_handle pthread_self(void);
_Noreturn void pthread_exit(void* result);
