#include "signals.h"

int sigemptyset(unsigned long* set) {
    if (!set) {
        return fail_with(PLAIT_EINVAL);
    }
    *set = 0;
    return 0;
}

int sigfillset(unsigned long* set) {
    if (!set) {
        return fail_with(PLAIT_EINVAL);
    }
    *set = ~INTERNAL_SIGNALS;
    return 0;
}

int sigaddset(unsigned long* set, int signal) {
    if (!set || !is_users_signal(signal)) {
        return fail_with(PLAIT_EINVAL);
    }
    *set |= signal_bit(signal);
    return 0;
}

int sigdelset(unsigned long* set, int signal) {
    if (!set || !is_users_signal(signal)) {
        return fail_with(PLAIT_EINVAL);
    }
    *set &= ~signal_bit(signal);
    return 0;
}

int sigismember(const unsigned long* set, int signal) {
    return set && is_signal(signal) ? (*set & signal_bit(signal)) != 0 : fail_with(PLAIT_EINVAL);
}

int sigisemptyset(const unsigned long* set) {
    return set ? *set == 0 : fail_with(PLAIT_EINVAL);
}

int sigorset(unsigned long* result, const unsigned long* left, const unsigned long* right) {
    if (!result || !left || !right) {
        return fail_with(PLAIT_EINVAL);
    }
    *result = *left | *right;
    return 0;
}

int sigandset(unsigned long* result, const unsigned long* left, const unsigned long* right) {
    if (!result || !left || !right) {
        return fail_with(PLAIT_EINVAL);
    }
    *result = *left & *right;
    return 0;
}

/* Behind SIGRTMIN and SIGRTMAX. */
int __libc_current_sigrtmin(void) {
    return 34;
}

int __libc_current_sigrtmax(void) {
    return PLAIT_HIGHEST_SIGNAL;
}
