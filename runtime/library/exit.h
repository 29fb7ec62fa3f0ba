#pragma once

/* Null until a handler is registered, so that other programs pay one load for the feature. */
extern void (*__plait_exit_handlers)(int status);

/* The front end makes this constant. */
_Bool __plait_program_mentions___cxa_thread_atexit(void);
void __plait_destroy_thread_locals(void);

/* For the end of a thread, and for `exit`. */
#define DESTROY_THREAD_LOCALS()                               \
    do {                                                      \
        if (__plait_program_mentions___cxa_thread_atexit()) { \
            __plait_destroy_thread_locals();                  \
        }                                                     \
    } while (0)

_Noreturn void exit(int status);
