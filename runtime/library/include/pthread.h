/* glibc's cleanup macros expand to setjmp, which plait does not model. */
#pragma once
#pragma GCC system_header

#include_next <pthread.h>

#include "plait/cleanup.h"

#undef pthread_cleanup_push
#undef pthread_cleanup_pop

/* clang-format off */
#define pthread_cleanup_push(routine, argument)                               \
    do {                                                                      \
        struct __plait_cleanup __plait_cleanup_record;                        \
        __plait_cleanup_push(&__plait_cleanup_record, (routine), (argument)); \
        do {

/* The empty statement lets a label stand before the macro. */
#define pthread_cleanup_pop(execute)                                          \
            ;                                                                 \
        } while (0);                                                          \
        __plait_cleanup_pop(&__plait_cleanup_record, (execute));              \
    } while (0)
/* clang-format on */
