/* A set of signals is the first word of a `sigset_t`, which is all that glibc and Linux use. */
#pragma once

#include "model.h"

enum { PLAIT_SIGKILL = 9, PLAIT_SIGPIPE = 13, PLAIT_SIGSTOP = 19, PLAIT_HIGHEST_SIGNAL = 64 };

/* glibc keeps signals 32 and 33 for itself. */
#define INTERNAL_SIGNALS (3UL << 31)

static inline unsigned long signal_bit(int signal) {
    return 1UL << (signal - 1);
}

static inline _Bool is_signal(int signal) {
    return (unsigned)signal - 1 < PLAIT_HIGHEST_SIGNAL;
}

static inline _Bool is_users_signal(int signal) {
    return is_signal(signal) && !(signal_bit(signal) & INTERNAL_SIGNALS);
}

/* Sends the calling thread a signal. */
void __plait_raise(int signal);
