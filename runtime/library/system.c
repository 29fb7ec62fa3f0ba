/* What a program can ask about the machine and the process. */
#include "model.h"
#include "text.h"

enum { PROCESSORS = 4, CACHE_LINE = 64, TICKS_PER_SECOND = 100, PROCESS_ID = 1000 };

#define MACHINE STAND_IN("The machine has 4 processors, 64-byte cache lines and 4096-byte pages.")
#define PROCESS STAND_IN("The process id is 1000, and thread ids count up from there.")
#define ENVIRONMENT STAND_IN("The environment is empty.")

MACHINE long sysconf(int name) {
    switch (name) {
        case PLAIT_SC_NPROCESSORS_CONF:
        case PLAIT_SC_NPROCESSORS_ONLN: return PROCESSORS;
        case PLAIT_SC_PAGESIZE: return PLAIT_PAGE_SIZE;
        case PLAIT_SC_LEVEL1_DCACHE_LINESIZE: return CACHE_LINE;
        case PLAIT_SC_CLK_TCK: return TICKS_PER_SECOND;
        case PLAIT_SC_THREAD_STACK_MIN: return PLAIT_STACK_MIN;
        default:
            __plait_refusal("this name of sysconf is not modelled: define sysconf in the test");
    }
}

/* Behind glibc's PTHREAD_STACK_MIN. */
long __sysconf(int name) {
    return sysconf(name);
}

MACHINE int get_nprocs(void) {
    return PROCESSORS;
}

MACHINE int get_nprocs_conf(void) {
    return PROCESSORS;
}

MACHINE int getpagesize(void) {
    return PLAIT_PAGE_SIZE;
}

STAND_IN("Threads take the 4 processors in turn, and never migrate.") int sched_getcpu(void) {
    return (int)(__plait_self() % PROCESSORS);
}

PROCESS int getpid(void) {
    return PROCESS_ID;
}

/* `syscall` must not call gettid, which many programs define by calling `syscall`. */
PROCESS int __plait_gettid(void) {
    return PROCESS_ID + (int)__plait_self();
}

int gettid(void) {
    return __plait_gettid();
}

ENVIRONMENT char* getenv(const char* name) {
    (void)strlen(name);
    return NULL;
}

ENVIRONMENT char* secure_getenv(const char* name) {
    return getenv(name);
}
