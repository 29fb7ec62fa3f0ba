/* Only the detach state changes what a thread does: every schedule is explored, whatever the
 * priorities and affinities. The other attributes are kept for their getters. */
#include "thread.h"

enum { DEFAULT_STACK_SIZE = 8 << 20, HIGHEST_POLICY = 2, SCOPE_SYSTEM = 0, SCOPE_PROCESS = 1 };

typedef struct plait_thread_attributes thread_attributes;

int pthread_attr_init(thread_attributes* attributes) {
    *attributes =
        (thread_attributes){.stack_size = DEFAULT_STACK_SIZE, .guard_size = PLAIT_PAGE_SIZE};
    return 0;
}

int pthread_attr_destroy(thread_attributes* attributes) {
    attributes->detach_state = PLAIT_JOINABLE;
    return 0;
}

ATTRIBUTE(pthread_attr_getdetachstate, pthread_attr_setdetachstate, thread_attributes, detach_state,
          PLAIT_DETACHED)
ATTRIBUTE(pthread_attr_getinheritsched, pthread_attr_setinheritsched, thread_attributes,
          inherit_scheduling, 1)
ATTRIBUTE(pthread_attr_getschedpolicy, pthread_attr_setschedpolicy, thread_attributes, policy,
          HIGHEST_POLICY)

int pthread_attr_getschedparam(const thread_attributes* attributes, int* priority) {
    *priority = attributes->priority;
    return 0;
}

int pthread_attr_setschedparam(thread_attributes* attributes, const int* priority) {
    attributes->priority = *priority;
    return 0;
}

int pthread_attr_getstacksize(const thread_attributes* attributes, size_t* size) {
    *size = attributes->stack_size;
    return 0;
}

int pthread_attr_setstacksize(thread_attributes* attributes, size_t size) {
    if (size < PLAIT_STACK_MIN) {
        return PLAIT_EINVAL;
    }
    attributes->stack_size = size;
    return 0;
}

int pthread_attr_getguardsize(const thread_attributes* attributes, size_t* size) {
    *size = attributes->guard_size;
    return 0;
}

int pthread_attr_setguardsize(thread_attributes* attributes, size_t size) {
    attributes->guard_size = size;
    return 0;
}

int pthread_attr_getscope(const thread_attributes* attributes, int* scope) {
    (void)attributes;
    *scope = SCOPE_SYSTEM;
    return 0;
}

int pthread_attr_setscope(thread_attributes* attributes, int scope) {
    (void)attributes;
    return scope == SCOPE_SYSTEM ? 0 : scope == SCOPE_PROCESS ? PLAIT_ENOTSUP : PLAIT_EINVAL;
}

NO_EFFECT(pthread_attr_setaffinity_np)
NO_EFFECT(pthread_setaffinity_np)
NO_EFFECT(sched_setaffinity)
NO_EFFECT(pthread_setschedparam)
NO_EFFECT(pthread_setschedprio)
NO_EFFECT(pthread_setconcurrency)
NO_EFFECT(pthread_setname_np)
/* The process never forks and is never cancelled. */
NO_EFFECT(pthread_atfork)
NO_EFFECT(pthread_testcancel)

static _Thread_local int cancel_state;
static _Thread_local int cancel_type;

static int exchange_setting(int* setting, int value, int* old) {
    if ((unsigned)value > 1) {
        return PLAIT_EINVAL;
    }
    if (old) {
        *old = *setting;
    }
    *setting = value;
    return 0;
}

int pthread_setcancelstate(int state, int* old) {
    return exchange_setting(&cancel_state, state, old);
}

int pthread_setcanceltype(int type, int* old) {
    return exchange_setting(&cancel_type, type, old);
}
