/* The types and numbers of x86-64 glibc that the models share with the user's program. A model's
 * structure may be smaller than glibc's, and gives its own meaning to the bytes that no static
 * initialiser sets. A synchronisation object has a field in its last word, so that initialising one
 * in too small a block is out of bounds. */
#pragma once

#include "primitives.h"

enum {
    PLAIT_EPERM = 1,
    PLAIT_ENOENT = 2,
    PLAIT_ESRCH = 3,
    PLAIT_EIO = 5,
    PLAIT_EBADF = 9,
    PLAIT_EAGAIN = 11,
    PLAIT_ENOMEM = 12,
    PLAIT_EFAULT = 14,
    PLAIT_EBUSY = 16,
    PLAIT_EEXIST = 17,
    PLAIT_EINVAL = 22,
    PLAIT_ENOTTY = 25,
    PLAIT_EPIPE = 32,
    PLAIT_ERANGE = 34,
    PLAIT_EDEADLK = 35,
    PLAIT_ENAMETOOLONG = 36,
    PLAIT_ENOSYS = 38,
    PLAIT_EOVERFLOW = 75,
    PLAIT_ENOTSUP = 95,
    PLAIT_ETIMEDOUT = 110,
    PLAIT_EOWNERDEAD = 130,
    PLAIT_ENOTRECOVERABLE = 131,
    PLAIT_EHWPOISON = 133 /* the highest */
};

enum { PLAIT_PAGE_SIZE = 4096, PLAIT_MALLOC_ALIGNMENT = 16, PLAIT_EOF = -1 };

enum { PLAIT_PROT_READ = 1, PLAIT_PROT_WRITE = 2 };

enum {
    PLAIT_MAP_SHARED = 1,
    PLAIT_MAP_PRIVATE = 2,
    PLAIT_MAP_TYPE = 0xf,
    PLAIT_MAP_FIXED = 0x10,
    PLAIT_MAP_ANONYMOUS = 0x20,
    PLAIT_MAP_32BIT = 0x40,
    PLAIT_MAP_GROWSDOWN = 0x100,
    PLAIT_MAP_HUGETLB = 0x40000,
    PLAIT_MAP_FIXED_NOREPLACE = 0x100000
};

enum {
    PLAIT_MADV_WILLNEED = 3,
    PLAIT_MADV_DONTNEED = 4,
    PLAIT_MADV_FREE = 8,
    PLAIT_MADV_REMOVE = 9,
    PLAIT_MADV_DONTFORK = 10,
    PLAIT_MADV_POPULATE_WRITE = 23,
    PLAIT_MADV_DONTNEED_LOCKED = 24
};

enum { PLAIT_TICKS_PER_SECOND = 100 };

enum { PLAIT_IONBF = 2, PLAIT_FIRST_LINE_SIZE = 120 };

enum {
    PLAIT_CLOCK_REALTIME,
    PLAIT_CLOCK_MONOTONIC,
    PLAIT_CLOCK_PROCESS_CPUTIME_ID,
    PLAIT_CLOCK_THREAD_CPUTIME_ID,
    PLAIT_CLOCK_MONOTONIC_RAW,
    PLAIT_CLOCK_REALTIME_COARSE,
    PLAIT_CLOCK_MONOTONIC_COARSE,
    PLAIT_CLOCK_BOOTTIME,
    PLAIT_CLOCK_REALTIME_ALARM,
    PLAIT_CLOCK_BOOTTIME_ALARM,
    PLAIT_CLOCK_TAI = 11
};

struct plait_timespec {
    long seconds;
    long nanoseconds;
};

enum { PLAIT_JOINABLE, PLAIT_DETACHED, PLAIT_STACK_MIN = 16384 };

enum {
    PLAIT_SCHED_OTHER,
    PLAIT_SCHED_FIFO,
    PLAIT_SCHED_RR,
    PLAIT_SCHED_BATCH,
    PLAIT_SCHED_IDLE = 5,
    PLAIT_SCHED_RESET_ON_FORK = 0x40000000,
    PLAIT_HIGHEST_PRIORITY = 99
};

struct plait_thread_attributes {
    union {
        struct {
            short detach_state;
            _Bool has_invalid_priority;
            _Bool has_no_processor;
        };
        /* All that pthread_create needs, in one load. */
        int start;
    };
    short inherit_scheduling;
    short policy;
    int priority;
    int unused;
    size_t stack_size;
    void* stack;
    size_t padding[2];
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
    int padding[4];
    int kind;
    int more_padding[4];
    /* How often the holder of a recursive mutex has locked it again. */
    unsigned relocks;
};

enum { PLAIT_PRIO_INHERIT = 1, PLAIT_PRIO_PROTECT };

struct plait_mutex_attributes {
    unsigned char kind;
    unsigned char shared;
    unsigned char protocol;
    union {
        struct {
            unsigned char ceiling_above_lowest : 7;
            unsigned char is_robust : 1;
        };
        /* What destruction clears. */
        unsigned char unused;
    };
};

struct plait_condition {
    int padding[11];
    int destroyed;
};

struct plait_condition_attributes {
    unsigned char clock;
    unsigned char shared;
    unsigned short unused;
};

enum { PLAIT_PREFER_WRITER_NONRECURSIVE = 2 };

struct plait_rwlock {
    int padding[12];
    int preference;
};

struct plait_rwlock_attributes {
    int preference;
    short shared;
    short unused;
};

struct plait_semaphore {
    long padding[3];
    /* Its own address while it is initialised, so that a copy is not. */
    const struct plait_semaphore* self;
};

enum { PLAIT_BARRIER_SERIAL_THREAD = -1, PLAIT_BARRIER_COUNT_LIMIT = 0x7fffffff };

struct plait_barrier {
    int padding[7];
    unsigned count;
};

struct plait_barrier_attributes {
    short shared;
    short unused;
};

enum { PLAIT_DESTRUCTOR_ITERATIONS = 4 };

enum {
    PLAIT_THRD_SUCCESS,
    PLAIT_THRD_BUSY,
    PLAIT_THRD_ERROR,
    PLAIT_THRD_TIMEDOUT = 4,
    PLAIT_MTX_RECURSIVE = 1,
    PLAIT_MTX_TIMED = 2
};

enum {
    PLAIT_FUTEX_WAIT = 0,
    PLAIT_FUTEX_WAKE = 1,
    PLAIT_FUTEX_WAIT_BITSET = 9,
    PLAIT_FUTEX_WAKE_BITSET = 10,
    PLAIT_FUTEX_PRIVATE = 128,
    PLAIT_FUTEX_CLOCK_REALTIME = 256
};

enum {
    PLAIT_SC_ARG_MAX = 0,
    PLAIT_SC_CLK_TCK = 2,
    PLAIT_SC_NGROUPS_MAX = 3,
    PLAIT_SC_OPEN_MAX = 4,
    PLAIT_SC_VERSION = 29,
    PLAIT_SC_PAGESIZE = 30,
    PLAIT_SC_SEM_VALUE_MAX = 33,
    PLAIT_SC_LINE_MAX = 43,
    PLAIT_SC_IOV_MAX = 60,
    PLAIT_SC_THREADS = 67,
    PLAIT_SC_GETGR_R_SIZE_MAX = 69,
    PLAIT_SC_GETPW_R_SIZE_MAX = 70,
    PLAIT_SC_LOGIN_NAME_MAX = 71,
    PLAIT_SC_THREAD_DESTRUCTOR_ITERATIONS = 73,
    PLAIT_SC_THREAD_KEYS_MAX = 74,
    PLAIT_SC_THREAD_STACK_MIN = 75,
    PLAIT_SC_THREAD_THREADS_MAX = 76,
    PLAIT_SC_NPROCESSORS_CONF = 83,
    PLAIT_SC_NPROCESSORS_ONLN = 84,
    PLAIT_SC_PHYS_PAGES = 85,
    PLAIT_SC_AVPHYS_PAGES = 86,
    PLAIT_SC_MONOTONIC_CLOCK = 149,
    PLAIT_SC_HOST_NAME_MAX = 180,
    PLAIT_SC_LEVEL1_ICACHE_SIZE = 185,
    PLAIT_SC_LEVEL3_CACHE_LINESIZE = 196,
    PLAIT_SC_MINSIGSTKSZ = 249,
    PLAIT_SC_SIGSTKSZ = 250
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
