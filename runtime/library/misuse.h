#pragma once

#include "primitives.h"

/* A constant: whether the check has `--ignore lock-misuse`. */
_Bool __plait_ignores_lock_misuse(void);

/* For misuse after which the model can go on as glibc would. */
#define LOCK_MISUSE(message)                               \
    do {                                                   \
        if (!__plait_ignores_lock_misuse()) {              \
            __plait_violation(PLAIT_LOCK_MISUSE, message); \
        }                                                  \
    } while (0)
