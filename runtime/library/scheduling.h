/* Checks of the arguments that ask for a priority or for processors. */
#pragma once

#include "thread.h"

#define SCHEDULING STAND_IN("The process may use every priority and every processor.")

static inline _Bool suits_policy(int priority, int policy) {
    _Bool is_real_time = (policy == PLAIT_SCHED_FIFO) | (policy == PLAIT_SCHED_RR);
    return __plait_select(is_real_time, (unsigned)priority - 1 < PLAIT_HIGHEST_PRIORITY,
                          priority == 0);
}

static inline _Bool has_processor(const void* set, size_t size) {
    unsigned long members = 0;
    size_t words = size / sizeof members;
    for (size_t i = 0; i < words; i++) {
        members |= ((const unsigned long*)set)[i];
    }
    for (size_t i = words * sizeof members; i < size; i++) {
        members |= ((const unsigned char*)set)[i];
    }
    return members != 0;
}
