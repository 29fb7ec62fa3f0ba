/* Settings of a running thread. Every schedule is explored whatever they are, so these calls only
 * check their arguments. */
#include "scheduling.h"
#include "text.h"

enum { NAME_SIZE = 16 };

/* The front end makes these constant. */
_Bool __plait_program_mentions_pthread_setschedparam(void);
_Bool __plait_program_mentions_pthread_attr_setschedpolicy(void);

/* These functions return their error, but the system call within has also left it in errno. */
static int fail_twice(int error) {
    __plait_errno = error;
    return error;
}

SCHEDULING int sched_setaffinity(int process, size_t size, const void* set) {
    if (process < 0) {
        return fail_with(PLAIT_ESRCH);
    }
    return has_processor(set, size) ? 0 : fail_with(PLAIT_EINVAL);
}

/* If the thread has ended, glibc moves the caller instead. */
SCHEDULING int pthread_setaffinity_np(thread_handle handle, size_t size, const void* set) {
    __plait_has_ended(handle);
    return ERROR_IF(!has_processor(set, size), PLAIT_EINVAL);
}

static int set_priority(thread_handle handle, int policy, int priority) {
    if (__plait_has_ended(handle)) {
        return PLAIT_ESRCH;
    }
    _Bool is_policy = ((unsigned)policy <= PLAIT_SCHED_BATCH) | (policy == PLAIT_SCHED_IDLE);
    return (is_policy & suits_policy(priority, policy)) ? 0 : fail_twice(PLAIT_EINVAL);
}

SCHEDULING int pthread_setschedparam(thread_handle handle, int policy, const int* priority) {
    return set_priority(handle, policy & ~PLAIT_SCHED_RESET_ON_FORK, *priority);
}

int pthread_setschedprio(thread_handle handle, int priority) {
    if (__plait_program_mentions_pthread_setschedparam() ||
        __plait_program_mentions_pthread_attr_setschedpolicy()) {
        __plait_refusal(
            "pthread_setschedprio is not modelled in a program that sets policies: "
            "use pthread_setschedparam");
    }
    return set_priority(handle, PLAIT_SCHED_OTHER, priority);
}

int pthread_setconcurrency(int level) {
    return ERROR_IF(level < 0, PLAIT_EINVAL);
}

/* Another thread's name is a file in /proc, which goes with the thread. */
int pthread_setname_np(thread_handle handle, const char* name) {
    if (strlen(name) >= NAME_SIZE) {
        return PLAIT_ERANGE;
    }
    return __plait_has_ended(handle) ? fail_twice(PLAIT_ENOENT) : 0;
}

/* The process never forks, and no thread is cancelled. */
int pthread_atfork(void) {
    return 0;
}

void pthread_testcancel(void) {}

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
