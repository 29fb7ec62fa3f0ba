/* The types and numbers of x86-64 glibc that the models share with the user's program. A model's
 * structure may be smaller than glibc's, and gives its own meaning to the bytes that no static
 * initialiser sets. */
#pragma once

#include "primitives.h"

enum {
    PLAIT_EPERM = 1,
    PLAIT_EAGAIN = 11,
    PLAIT_ENOMEM = 12,
    PLAIT_EBUSY = 16,
    PLAIT_EINVAL = 22,
    PLAIT_ERANGE = 34,
    PLAIT_EDEADLK = 35,
    PLAIT_ENOTSUP = 95,
    PLAIT_ETIMEDOUT = 110
};

enum { PLAIT_PAGE_SIZE = 4096, PLAIT_MALLOC_ALIGNMENT = 16, PLAIT_EOF = -1 };

enum { PLAIT_CLOCK_REALTIME, PLAIT_CLOCK_MONOTONIC, PLAIT_CLOCK_TAI = 11 };

struct plait_timespec {
    long seconds;
    long nanoseconds;
};

enum { PLAIT_JOINABLE, PLAIT_DETACHED, PLAIT_STACK_MIN = 16384 };

struct plait_thread_attributes {
    int detach_state;
    int inherit_scheduling;
    int policy;
    int priority;
    size_t stack_size;
    size_t guard_size;
};

enum plait_mutex_kind {
    PLAIT_MUTEX_DESTROYED = -1,
    PLAIT_MUTEX_NORMAL,
    PLAIT_MUTEX_RECURSIVE,
    PLAIT_MUTEX_ERRORCHECK,
    PLAIT_MUTEX_ADAPTIVE
};

struct plait_mutex {
    int unused;
    /* How often the holder of a recursive mutex has locked it again. */
    unsigned relocks;
    int padding[2];
    int kind;
};

struct plait_mutex_attributes {
    unsigned char kind;
    unsigned char shared;
    unsigned char protocol;
};

struct plait_condition {
    int destroyed;
};

struct plait_condition_attributes {
    unsigned char clock;
    unsigned char shared;
};

enum { PLAIT_PREFER_WRITER_NONRECURSIVE = 2 };

struct plait_rwlock {
    int padding[12];
    int preference;
};

struct plait_rwlock_attributes {
    int preference;
    int shared;
};

struct plait_semaphore {
    int ready;
};

enum { PLAIT_BARRIER_SERIAL_THREAD = -1 };

struct plait_barrier {
    unsigned count;
};

enum { PLAIT_DESTRUCTOR_ITERATIONS = 4 };

enum {
    PLAIT_THRD_SUCCESS,
    PLAIT_THRD_BUSY,
    PLAIT_THRD_ERROR,
    PLAIT_THRD_TIMEDOUT = 4,
    PLAIT_MTX_RECURSIVE = 1
};

enum { PLAIT_SYS_SCHED_YIELD = 24, PLAIT_SYS_GETTID = 186, PLAIT_SYS_FUTEX = 202 };

enum {
    PLAIT_FUTEX_WAIT = 0,
    PLAIT_FUTEX_WAKE = 1,
    PLAIT_FUTEX_WAIT_BITSET = 9,
    PLAIT_FUTEX_WAKE_BITSET = 10,
    PLAIT_FUTEX_PRIVATE = 128,
    PLAIT_FUTEX_CLOCK_REALTIME = 256
};

enum {
    PLAIT_PROT_READ_WRITE = 3,
    PLAIT_MAP_FIXED = 0x10,
    PLAIT_MAP_ANONYMOUS = 0x20,
    PLAIT_MADV_WILLNEED = 3,
    PLAIT_MADV_HUGEPAGE = 14,
    PLAIT_MADV_NOHUGEPAGE = 15
};

enum {
    PLAIT_SC_CLK_TCK = 2,
    PLAIT_SC_PAGESIZE = 30,
    PLAIT_SC_THREAD_STACK_MIN = 75,
    PLAIT_SC_NPROCESSORS_CONF = 83,
    PLAIT_SC_NPROCESSORS_ONLN = 84,
    PLAIT_SC_LEVEL1_DCACHE_LINESIZE = 190
};

/* The bits of the table behind the macros of <ctype.h>. */
enum {
    PLAIT_BLANK = 0x1,
    PLAIT_CNTRL = 0x2,
    PLAIT_PUNCT = 0x4,
    PLAIT_ALNUM = 0x8,
    PLAIT_UPPER = 0x100,
    PLAIT_LOWER = 0x200,
    PLAIT_ALPHA = 0x400,
    PLAIT_DIGIT = 0x800,
    PLAIT_XDIGIT = 0x1000,
    PLAIT_SPACE = 0x2000,
    PLAIT_PRINT = 0x4000,
    PLAIT_GRAPH = 0x8000
};
