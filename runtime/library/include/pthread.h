/* glibc's cleanup macros expand to setjmp, which plait does not model. */
#pragma once
#pragma GCC system_header

#include_next <pthread.h>

/* In C++ they are a class instead, whose destructor runs the handler. */
#if !defined __cplusplus || !defined __EXCEPTIONS

#include "plait/cleanup.h"

#undef pthread_cleanup_push
#undef pthread_cleanup_pop

#define __PLAIT_CLEANUP_RECORD                    \
    struct __plait_cleanup __plait_cleanup_record \
        __attribute__((__cleanup__(__plait_cleanup_leave)))

/* clang-format off */
#define pthread_cleanup_push(routine, argument)                               \
    do {                                                                      \
        __PLAIT_CLEANUP_RECORD;                                               \
        __plait_cleanup_push(&__plait_cleanup_record, (routine), (argument)); \
        do {

/* The empty statement lets a label stand before the macro. */
#define pthread_cleanup_pop(execute)                                          \
            ;                                                                 \
        } while (0);                                                          \
        __plait_cleanup_pop(&__plait_cleanup_record, (execute));              \
    } while (0)

#ifdef __USE_GNU
#undef pthread_cleanup_push_defer_np
#undef pthread_cleanup_pop_restore_np

#define pthread_cleanup_push_defer_np(routine, argument)                      \
    do {                                                                      \
        __PLAIT_CLEANUP_RECORD;                                               \
        int __plait_cancel_type;                                              \
        pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &__plait_cancel_type); \
        __plait_cleanup_push(&__plait_cleanup_record, (routine), (argument)); \
        do {

#define pthread_cleanup_pop_restore_np(execute)                               \
            ;                                                                 \
        } while (0);                                                          \
        __plait_cleanup_pop(&__plait_cleanup_record, 0);                      \
        pthread_setcanceltype(__plait_cancel_type, 0);                        \
        if (execute) {                                                        \
            __plait_cleanup_record.__routine(__plait_cleanup_record.__argument); \
        }                                                                     \
    } while (0)
#endif
/* clang-format on */

#endif
