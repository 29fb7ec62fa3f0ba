#include "probe.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void) {
    enum { SIZE, POLICY, PRIORITY = 5 };
    unsigned attributes[14] __attribute__((aligned(8))) = {0};
    EACH_INT(size, 47, 48, 56, 4097) {
        SHOW(syscall(SYS_sched_getattr, 0, attributes, size, 0));
        SHOW(attributes[SIZE]);
    }
    SHOW(syscall(SYS_sched_getattr, -1, attributes, 56, 0));
    SHOW(syscall(SYS_sched_getattr, 0, attributes, 56, 2));
    SHOW(syscall(SYS_sched_getattr, 0, NULL, 56, 0));
    SHOW(syscall(SYS_sched_setattr, syscall(SYS_gettid), attributes, 0));
    SHOW(syscall(SYS_sched_setattr, 0, attributes, 1));
    attributes[PRIORITY] = 100;
    SHOW(syscall(SYS_sched_setattr, 0, attributes, 0));
    SHOW(syscall(SYS_sched_getscheduler, 0) == attributes[POLICY]);
    struct sched_param priority;
    SHOW(syscall(SYS_sched_getparam, 0, &priority));
    SHOW(syscall(SYS_sched_setscheduler, 0, attributes[POLICY], &priority));
    end_probe();
}
