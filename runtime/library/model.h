/* What most models need. */
#pragma once

#include "abi.h"
#include "misuse.h"

/* The report quotes the sentence if the program uses the function. */
#define STAND_IN(sentence) __attribute__((annotate("plait.stand_in:" sentence)))

/* Refuses a function by name; `reason` ends with the way out. */
#define REFUSE(name, reason)                                \
    void name(void) {                                       \
        __plait_refusal(#name " is not modelled: " reason); \
    }

/* Error numbers are chosen without a branch, so that a caller who ignores them has no goal. */
#define ERROR_IF(condition, error) ((int)__plait_select((condition), (error), 0))

extern _Thread_local int __plait_errno;

/* How the functions that report through errno fail. */
static inline int fail_with(int error) {
    __plait_errno = error;
    return -1;
}

/* It reads the seconds too, in the same step, since they must be initialised. */
static inline _Bool is_invalid_time(const struct plait_timespec* time) {
    return (unsigned long)(*(const plait_word*)time >> 64) >= 1000000000;
}

static inline _Bool is_invalid_duration(const struct plait_timespec* duration) {
    return is_invalid_time(duration) | (duration->seconds < 0);
}

static inline _Bool is_clock(int clock) {
    return ((unsigned)clock <= PLAIT_CLOCK_BOOTTIME_ALARM) | (clock == PLAIT_CLOCK_TAI);
}

static inline _Bool is_deadline_clock(int clock) {
    return (unsigned)clock <= PLAIT_CLOCK_MONOTONIC;
}

static inline void require_not_held(_Bool held) {
    if (held) {
        LOCK_MISUSE("initialisation of a lock that is held");
    }
}

/* glibc begins some calls with a plain load, and runs no fence if that shows that there is nothing
 * to do. Without store buffers it is enough to look in the step that acts, so these answer 0. */
static inline _Bool is_seen_clear(void* key) {
    return __plait_option(PLAIT_STORE_BUFFERS) && __plait_cell_load(key, PLAIT_UNFENCED) == 0;
}

static inline _Bool is_seen_set(void* key, plait_word mask) {
    return __plait_option(PLAIT_STORE_BUFFERS) && (__plait_cell_load(key, PLAIT_UNFENCED) & mask);
}

/* A getter and a setter for an attribute whose values run from 0 to `highest`. */
#define ATTRIBUTE(getter, setter, type, field, highest) \
    int getter(const type* attributes, int* value) {    \
        *value = attributes->field;                     \
        return 0;                                       \
    }                                                   \
    int setter(type* attributes, int value) {           \
        if ((unsigned)value > (highest)) {              \
            return PLAIT_EINVAL;                        \
        }                                               \
        attributes->field = value;                      \
        return 0;                                       \
    }

/* Storage can hold objects of several kinds in turn. Condition variables, rwlocks and private
 * futexes leave their hidden cell 0 when idle, and use their address as its key. The other kinds
 * each have a byte of the object's first word; bytes 4 and 5 are the keys of another futex, so
 * only an object that fills the word may use them. */
enum cell_kind {
    SHARED_FUTEX_CELL = 1,
    SEMAPHORE_CELL,
    BARRIER_CELL,
    COMPLETION_CELL,
    DESTRUCTIONS_CELL = 6,
    ROBUSTNESS_CELL
};

#define CELL_OF(object, kind) ((void*)((char*)(object) + (kind)))

/* Adds to a hidden cell whatever it holds, and returns the old value. */
#define CELL_ADD(key, delta, order) __plait_cell_add((key), PLAIT_WAIT_CLEAR, 0, (delta), (order))

#define ALL_BITS (~(plait_word)0)
