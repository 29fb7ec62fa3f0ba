#include "model.h"

enum { HIGHEST_PROTOCOL = 2 };

struct barrier_attributes {
    int shared;
};

/* Every default is 0. */
#define ATTRIBUTES(prefix, type)             \
    int prefix##_init(type* attributes) {    \
        *attributes = (type){0};             \
        return 0;                            \
    }                                        \
    int prefix##_destroy(type* attributes) { \
        attributes->shared = 0;              \
        return 0;                            \
    }                                        \
    ATTRIBUTE(prefix##_getpshared, prefix##_setpshared, type, shared, 1)

ATTRIBUTES(pthread_mutexattr, struct plait_mutex_attributes)
ATTRIBUTES(pthread_condattr, struct plait_condition_attributes)
ATTRIBUTES(pthread_rwlockattr, struct plait_rwlock_attributes)
ATTRIBUTES(pthread_barrierattr, struct barrier_attributes)

ATTRIBUTE(pthread_mutexattr_gettype, pthread_mutexattr_settype, struct plait_mutex_attributes, kind,
          PLAIT_MUTEX_ADAPTIVE)
ATTRIBUTE(pthread_mutexattr_getprotocol, pthread_mutexattr_setprotocol,
          struct plait_mutex_attributes, protocol, HIGHEST_PROTOCOL)
ATTRIBUTE(pthread_condattr_getclock, pthread_condattr_setclock, struct plait_condition_attributes,
          clock, PLAIT_CLOCK_MONOTONIC)
ATTRIBUTE(pthread_rwlockattr_getkind_np, pthread_rwlockattr_setkind_np,
          struct plait_rwlock_attributes, preference, PLAIT_PREFER_WRITER_NONRECURSIVE)

int pthread_mutexattr_setrobust(struct plait_mutex_attributes* attributes, int robust) {
    (void)attributes;
    if (robust) {
        __plait_refusal("robust mutexes are not modelled: use an ordinary mutex");
    }
    return 0;
}
