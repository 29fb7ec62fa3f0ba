/* The system calls `sched_getattr` and `sched_setattr`, for which glibc 2.36 has no functions. */
#include "scheduling.h"

int sched_getscheduler(int process);
int sched_setscheduler(int process, int policy, const int* priority);

/* The first version of the kernel's `struct sched_attr`. */
struct scheduling_attributes {
    unsigned size, policy;
    unsigned long flags;
    int niceness, priority;
    unsigned long runtime, deadline, period;
};

enum { LATEST_SIZE = 56, LARGEST_SIZE = 4096 };

int __plait_sched_getattr(int process, struct scheduling_attributes* attributes, unsigned size,
                          unsigned flags) {
    if (!attributes || size < sizeof *attributes || size > LARGEST_SIZE || flags != 0 ||
        sched_getscheduler(process) < 0) {
        return fail_with(PLAIT_EINVAL);
    }
    size = size < LATEST_SIZE ? size : LATEST_SIZE;
    *attributes = (struct scheduling_attributes){.size = size, .policy = PLAIT_SCHED_OTHER};
    for (unsigned i = sizeof *attributes; i < size; i++) {
        ((char*)attributes)[i] = 0;
    }
    return 0;
}

int __plait_sched_setattr(int process, const struct scheduling_attributes* attributes,
                          unsigned flags) {
    enum { SCHED_DEADLINE = 6, RESET_ON_FORK = 1 };
    if (!attributes || flags != 0) {
        return fail_with(PLAIT_EINVAL);
    }
    if (attributes->policy == SCHED_DEADLINE || attributes->flags > RESET_ON_FORK ||
        (attributes->size != 0 && attributes->size < sizeof *attributes) ||
        attributes->size > LATEST_SIZE) {
        __plait_refusal(
            "sched_setattr is modelled only with a policy and a priority: define "
            "`syscall` in the test");
    }
    return sched_setscheduler(process, (int)attributes->policy, &attributes->priority);
}
