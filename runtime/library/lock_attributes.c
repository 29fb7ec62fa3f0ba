#include "model.h"

/* Every default is 0. Destruction is a write that changes no value, as attributes outlast it in
 * glibc. */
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

int pthread_mutexattr_setrobust(struct plait_mutex_attributes* attributes, int robust) {
    if (robust == 1) {
        __plait_refusal("robust mutexes are not modelled: use an ordinary mutex");
    }
    if (robust != 0) {
        return PLAIT_EINVAL;
    }
    attributes->unused = 0;
    return 0;
}
