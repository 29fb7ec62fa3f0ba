/* What the process has used, and may use. */
#include "scheduling.h"

#define LIMITS \
    STAND_IN("The limits are 8 MiB of stack and 1024 descriptors, and no limit is enforced.")
#define USAGE STAND_IN("The process uses nothing but user time, which is the clock's.")

#define UNLIMITED (~0UL)

enum { RLIMIT_STACK = 3, RLIMIT_NOFILE = 7, RLIMITS = 16 };
enum { RUSAGE_CHILDREN = -1, RUSAGE_THREAD = 1, USAGE_WORDS = 18 };
enum { CLOCKS_PER_SECOND = 1000000, PRIO_USER = 2 };

long clock(void);
int getpid(void);

struct limit {
    unsigned long soft;
    unsigned long hard;
};

/* The keys of hidden cells, each of which says how a limit differs from its first value. */
static const plait_word limits[RLIMITS];

static plait_word first_limit(int resource) {
    switch (resource) {
        case RLIMIT_STACK: return (plait_word)UNLIMITED << 64 | 8 << 20;
        case RLIMIT_NOFILE: return (plait_word)4096 << 64 | 1024;
        default: return ALL_BITS;
    }
}

static plait_word load_limit(int resource) {
    return __plait_cell_load((void*)&limits[resource], PLAIT_UNFENCED) ^ first_limit(resource);
}

LIMITS int prlimit(int process, int resource, const struct limit* wanted, struct limit* old) {
    if (process != 0 && process != getpid()) {
        return fail_with(PLAIT_ESRCH);
    }
    unsigned long soft = wanted ? wanted->soft : 0;
    unsigned long hard = wanted ? wanted->hard : 0;
    if ((unsigned)resource >= RLIMITS || soft > hard) {
        return fail_with(PLAIT_EINVAL);
    }
    plait_word current = load_limit(resource);
    if (hard > current >> 64) {
        return fail_with(PLAIT_EPERM);
    }
    if (wanted) {
        __plait_cell_store((void*)&limits[resource],
                           ((plait_word)hard << 64 | soft) ^ first_limit(resource), PLAIT_UNFENCED);
    }
    if (old) {
        old->soft = current;
        old->hard = current >> 64;
    }
    return 0;
}

int prlimit64(int process, int resource, const struct limit* wanted, struct limit* old) {
    return prlimit(process, resource, wanted, old);
}

int getrlimit(int resource, struct limit* limit) {
    return prlimit(0, resource, NULL, limit);
}

int getrlimit64(int resource, struct limit* limit) {
    return prlimit(0, resource, NULL, limit);
}

int setrlimit(int resource, const struct limit* limit) {
    return prlimit(0, resource, limit, NULL);
}

int setrlimit64(int resource, const struct limit* limit) {
    return prlimit(0, resource, limit, NULL);
}

LIMITS int getdtablesize(void) {
    return (int)load_limit(RLIMIT_NOFILE);
}

/* Seconds since the start. */
static long user_time(void) {
    return clock() / CLOCKS_PER_SECOND;
}

USAGE int getrusage(int who, long* usage) {
    if (who < RUSAGE_CHILDREN || who > RUSAGE_THREAD) {
        return fail_with(PLAIT_EINVAL);
    }
    __builtin_memset(usage, 0, USAGE_WORDS * sizeof *usage);
    if (who != RUSAGE_CHILDREN) {
        usage[0] = user_time();
    }
    return 0;
}

USAGE long times(long* ticks) {
    long now = user_time() * PLAIT_TICKS_PER_SECOND;
    if (ticks) {
        ticks[0] = now;
        ticks[1] = ticks[2] = ticks[3] = 0;
    }
    return now;
}

STAND_IN("The nice value reads as 0, and may be set to anything.") int getpriority(int which) {
    return (unsigned)which <= PRIO_USER ? 0 : fail_with(PLAIT_EINVAL);
}

int setpriority(int which) {
    return getpriority(which);
}

int nice(void) {
    return getpriority(0);
}

int sched_get_priority_min(int policy) {
    enum { SCHED_DEADLINE = 6 };
    return (unsigned)policy <= PLAIT_SCHED_BATCH || policy == PLAIT_SCHED_IDLE ||
                   policy == SCHED_DEADLINE
               ? !suits_policy(0, policy)
               : fail_with(PLAIT_EINVAL);
}

int sched_get_priority_max(int policy) {
    int lowest = sched_get_priority_min(policy);
    return lowest > 0 ? PLAIT_HIGHEST_PRIORITY : lowest;
}

SCHEDULING int sched_setscheduler(int process, int policy, const int* priority) {
    policy &= ~PLAIT_SCHED_RESET_ON_FORK;
    _Bool is_policy = (unsigned)policy <= PLAIT_SCHED_BATCH || policy == PLAIT_SCHED_IDLE;
    return process >= 0 && priority && is_policy && suits_policy(*priority, policy)
               ? 0
               : fail_with(PLAIT_EINVAL);
}

STAND_IN("Every thread reports the default policy and priority.")
int sched_getscheduler(int process) {
    return process >= 0 ? PLAIT_SCHED_OTHER : fail_with(PLAIT_EINVAL);
}

int sched_getparam(int process, int* priority) {
    if (!priority || sched_getscheduler(process) < 0) {
        return fail_with(PLAIT_EINVAL);
    }
    *priority = 0;
    return 0;
}
