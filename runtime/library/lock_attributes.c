#include "robust_mutex.h"

/* Every default is 0. Destruction is a write that keeps the common settings, as attributes outlast
 * it in glibc. */
#define ATTRIBUTES(prefix, type)             \
    int prefix##_init(type* attributes) {    \
        *attributes = (type){0};             \
        return 0;                            \
    }                                        \
    int prefix##_destroy(type* attributes) { \
        attributes->unused = 0;              \
        return 0;                            \
    }                                        \
    ATTRIBUTE(prefix##_getpshared, prefix##_setpshared, type, shared, 1)

ATTRIBUTES(pthread_mutexattr, struct plait_mutex_attributes)
ATTRIBUTES(pthread_condattr, struct plait_condition_attributes)
ATTRIBUTES(pthread_rwlockattr, struct plait_rwlock_attributes)
ATTRIBUTES(pthread_barrierattr, struct plait_barrier_attributes)

ATTRIBUTE(pthread_mutexattr_gettype, pthread_mutexattr_settype, struct plait_mutex_attributes, kind,
          PLAIT_MUTEX_ADAPTIVE)
ATTRIBUTE(pthread_condattr_getclock, pthread_condattr_setclock, struct plait_condition_attributes,
          clock, PLAIT_CLOCK_MONOTONIC)
ATTRIBUTE(pthread_rwlockattr_getkind_np, pthread_rwlockattr_setkind_np,
          struct plait_rwlock_attributes, preference, PLAIT_PREFER_WRITER_NONRECURSIVE)

int pthread_mutexattr_getprotocol(const struct plait_mutex_attributes* attributes, int* protocol) {
    *protocol = attributes->protocol;
    return 0;
}

/* Whether a mutex with a ceiling can be locked at all depends on the thread's policy and rights. */
int pthread_mutexattr_setprotocol(struct plait_mutex_attributes* attributes, int protocol) {
    if (protocol == PLAIT_PRIO_PROTECT) {
        __plait_refusal("priority ceilings are not modelled: use another protocol");
    }
    if ((unsigned)protocol > PLAIT_PRIO_INHERIT) {
        return PLAIT_EINVAL;
    }
    attributes->protocol = protocol;
    return 0;
}

int pthread_mutexattr_getprioceiling(const struct plait_mutex_attributes* attributes,
                                     int* ceiling) {
    *ceiling = attributes->ceiling_above_lowest + 1;
    return 0;
}

int pthread_mutexattr_setprioceiling(struct plait_mutex_attributes* attributes, int ceiling) {
    if ((unsigned)ceiling - 1 >= PLAIT_HIGHEST_PRIORITY) {
        return PLAIT_EINVAL;
    }
    attributes->ceiling_above_lowest = ceiling - 1;
    return 0;
}

int pthread_mutexattr_getrobust(const struct plait_mutex_attributes* attributes, int* robust) {
    *robust = attributes->is_robust;
    return 0;
}

int pthread_mutexattr_setrobust(struct plait_mutex_attributes* attributes, int robust) {
    if ((unsigned)robust > 1) {
        return PLAIT_EINVAL;
    }
    if (HAS_ROBUST_MUTEXES) {
        attributes->is_robust = robust;
    } else if (robust) {
        __plait_refusal(
            "pthread_mutexattr_setrobust is modelled only under its own name: "
            "call it as <pthread.h> has it");
    }
    return 0;
}
