/* Settings of a running thread. Every schedule is explored whatever they are, so these calls only
 * check their arguments. */
#include "scheduling.h"

/* The front end makes these constant. */
_Bool __plait_program_mentions_pthread_setschedparam(void);
_Bool __plait_program_mentions_pthread_getconcurrency(void);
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

int sched_getaffinity(int process, size_t size, unsigned long* set);

int pthread_getaffinity_np(thread_handle handle, size_t size, unsigned long* set) {
    __plait_has_ended(handle);
    return size == 0 || size % sizeof *set != 0 ? PLAIT_EINVAL : sched_getaffinity(0, size, set);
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

STAND_IN("Every thread reports the default policy and priority.")
int pthread_getschedparam(thread_handle handle, int* policy, int* priority) {
    if (__plait_has_ended(handle)) {
        return PLAIT_ESRCH;
    }
    *policy = PLAIT_SCHED_OTHER;
    *priority = 0;
    return 0;
}

/* Every clock shows the same time. */
int pthread_getcpuclockid(thread_handle handle, int* clock) {
    if (__plait_has_ended(handle)) {
        return PLAIT_ESRCH;
    }
    *clock = PLAIT_CLOCK_THREAD_CPUTIME_ID;
    return 0;
}

/* The key of a hidden cell. */
static const plait_word concurrency;

int pthread_setconcurrency(int level) {
    if (__plait_program_mentions_pthread_getconcurrency() && level >= 0) {
        __plait_cell_store((void*)&concurrency, level, PLAIT_UNFENCED);
    }
    return ERROR_IF(level < 0, PLAIT_EINVAL);
}

int pthread_getconcurrency(void) {
    return (int)__plait_cell_load((void*)&concurrency, PLAIT_UNFENCED);
}

/* The process never forks. */
int pthread_atfork(void) {
    return 0;
}
