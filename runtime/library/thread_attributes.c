/* Only the detach state changes what a thread does: every schedule is explored, whatever the
 * priorities and affinities. The other attributes are checked, and kept for their getters. */
#include "scheduling.h"

enum { DEFAULT_STACK_SIZE = 8 << 20, EXPLICIT_SCHEDULING = 1, SCOPE_SYSTEM = 0, SCOPE_PROCESS = 1 };

typedef struct plait_thread_attributes thread_attributes;

int pthread_attr_init(thread_attributes* attributes) {
    *attributes =
        (thread_attributes){.stack_size = DEFAULT_STACK_SIZE, .guard_size = PLAIT_PAGE_SIZE};
    return 0;
}

/* A write that changes no value, as attributes outlast their destruction in glibc. */
int pthread_attr_destroy(thread_attributes* attributes) {
    attributes->unused = 0;
    return 0;
}

ATTRIBUTE(pthread_attr_getdetachstate, pthread_attr_setdetachstate, thread_attributes, detach_state,
          PLAIT_DETACHED)

/* A policy and a priority that do not match are an error only once a thread is to have them. */
static int note_scheduling(thread_attributes* attributes) {
    attributes->has_invalid_priority = (attributes->inherit_scheduling == EXPLICIT_SCHEDULING) &
                                       !suits_policy(attributes->priority, attributes->policy);
    return 0;
}

int pthread_attr_getinheritsched(const thread_attributes* attributes, int* inherit) {
    *inherit = attributes->inherit_scheduling;
    return 0;
}

SCHEDULING int pthread_attr_setinheritsched(thread_attributes* attributes, int inherit) {
    if ((unsigned)inherit > EXPLICIT_SCHEDULING) {
        return PLAIT_EINVAL;
    }
    attributes->inherit_scheduling = (short)inherit;
    return note_scheduling(attributes);
}

int pthread_attr_getschedpolicy(const thread_attributes* attributes, int* policy) {
    *policy = attributes->policy;
    return 0;
}

int pthread_attr_setschedpolicy(thread_attributes* attributes, int policy) {
    if ((unsigned)policy > PLAIT_SCHED_RR) {
        return PLAIT_EINVAL;
    }
    attributes->policy = (short)policy;
    return note_scheduling(attributes);
}

int pthread_attr_getschedparam(const thread_attributes* attributes, int* priority) {
    *priority = attributes->priority;
    return 0;
}

int pthread_attr_setschedparam(thread_attributes* attributes, const int* priority) {
    int wanted = *priority;
    if (!suits_policy(wanted, attributes->policy)) {
        return PLAIT_EINVAL;
    }
    attributes->priority = wanted;
    return note_scheduling(attributes);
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
    (void)attributes->start;
    *scope = SCOPE_SYSTEM;
    return 0;
}

int pthread_attr_setscope(thread_attributes* attributes, int scope) {
    if (scope != SCOPE_SYSTEM) {
        return scope == SCOPE_PROCESS ? PLAIT_ENOTSUP : PLAIT_EINVAL;
    }
    attributes->unused = 0;
    return 0;
}

/* No set at all takes back an earlier one. */
SCHEDULING int pthread_attr_setaffinity_np(thread_attributes* attributes, size_t size,
                                           const void* set) {
    attributes->has_no_processor = set && size > 0 && !has_processor(set, size);
    return 0;
}
