/* Only the detach state changes what a thread does: every schedule is explored, whatever the
 * priorities and affinities. The other attributes are checked, and kept for their getters. */
#include "scheduling.h"

enum { DEFAULT_STACK_SIZE = 8 << 20, EXPLICIT_SCHEDULING = 1, SCOPE_SYSTEM = 0, SCOPE_PROCESS = 1 };

#define RUNNING_STACK ((void*)-1)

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

/* The thread's locals are objects of their own, and leave this memory untouched. */
int pthread_attr_setstack(thread_attributes* attributes, void* stack, size_t size) {
    int error = pthread_attr_setstacksize(attributes, size);
    if (error == 0) {
        attributes->stack = stack;
    }
    return error;
}

int pthread_attr_getstack(const thread_attributes* attributes, void** stack, size_t* size) {
    *stack = attributes->stack;
    if (*stack == RUNNING_STACK) {
        __plait_refusal(
            "a running thread's stack has no address, since each local is an object of its own: "
            "define pthread_attr_getstack in the test");
    }
    *size = *stack ? attributes->stack_size : 0;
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

int pthread_getattr_default_np(thread_attributes* attributes) {
    return pthread_attr_init(attributes);
}

STAND_IN("Every running thread reports the default attributes, apart from being detached.")
int pthread_getattr_np(thread_handle handle, thread_attributes* attributes) {
    if (__plait_has_ended(handle)) {
        return PLAIT_ESRCH;
    }
    pthread_attr_init(attributes);
    attributes->detach_state = (short)(claim_on(handle - 1) == CLAIMED_BY_DETACH);
    attributes->stack = RUNNING_STACK;
    return 0;
}
