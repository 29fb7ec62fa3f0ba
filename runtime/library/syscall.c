/* `syscall`. The front end sends a call with a constant number N straight to `__plait_syscall_N`,
 * so that a program gets only the models, and the stand-ins, that it uses. */
#include "cancellation.h"

long __plait_futex(__builtin_va_list arguments);
int __plait_prctl(int option, __builtin_va_list arguments);
long read(int number, void* bytes, size_t size);
long write(int number, const void* bytes, size_t size);
int openat(int directory, const char* path, int flags, ...);
int close(int number);
int stat(const char* path);
int access(const char* path, int mode);
long readlink(const char* path, char* target, size_t size);
void* mmap(void* hint, size_t length, int protection, int flags, int descriptor, long offset);
int mprotect(void* pages, size_t length, int protection);
int munmap(void* pages, size_t length);
int madvise(void* pages, size_t length, int advice);
int nanosleep(const struct plait_timespec* duration, struct plait_timespec* remaining);
int gettimeofday(struct plait_timespec* time, int* zone);
int clock_gettime(int clock, struct plait_timespec* time);
int getpid(void);
int gettid(void);
int getuid(void);
int sched_getparam(int process, int* priority);
int sched_setscheduler(int process, int policy, const int* priority);
int sched_getscheduler(int process);
int __plait_sched_setattr(int process, const void* attributes, unsigned flags);
int __plait_sched_getattr(int process, void* attributes, unsigned size, unsigned flags);
int getrusage(int who, long* usage);
int sysinfo(unsigned long* words);
int getcpu(unsigned* processor, unsigned* node);
long getrandom(void* bytes, size_t size, unsigned flags);
_Noreturn void _exit(int status);

STAND_IN(
    "The kernel lacks membarrier, rseq, NUMA policies, io_uring, perf events and memfd_create.")
static long lack(void) {
    return fail_with(PLAIT_ENOSYS);
}

static long resume_cancellation(long result) {
    __plait_suspend_cancellation(-1);
    return result;
}

/* The function is a cancellation point, but the bare system call is none. */
#define BARE(call) \
    (CAN_BE_CANCELLED ? (__plait_suspend_cancellation(1), resume_cancellation(call)) : (call))

/* plait takes a call's arguments from left to right. */
#define INT __builtin_va_arg(arguments, int)
#define SIZE __builtin_va_arg(arguments, size_t)
#define POINTER __builtin_va_arg(arguments, void*)

#define SYSTEM_CALLS(X)                                   \
    X(0, BARE(read(INT, POINTER, SIZE)))                  \
    X(1, BARE(write(INT, POINTER, SIZE)))                 \
    X(2, BARE(openat(-1, POINTER, INT)))                  \
    X(3, BARE(close(INT)))                                \
    X(4, stat(POINTER))                                   \
    X(9, mmap(POINTER, SIZE, INT, INT, INT, SIZE))        \
    X(10, mprotect(POINTER, SIZE, INT))                   \
    X(11, munmap(POINTER, SIZE))                          \
    X(21, access(POINTER, INT))                           \
    X(24, /* sched_yield */ 0)                            \
    X(28, madvise(POINTER, SIZE, INT))                    \
    X(35, BARE(nanosleep(POINTER, NULL)))                 \
    X(39, getpid())                                       \
    X(89, readlink(POINTER, POINTER, SIZE))               \
    X(96, gettimeofday(POINTER, POINTER))                 \
    X(98, getrusage(INT, POINTER))                        \
    X(99, sysinfo(POINTER))                               \
    X(102, getuid())                                      \
    X(143, sched_getparam(INT, POINTER))                  \
    X(144, sched_setscheduler(INT, INT, POINTER))         \
    X(145, sched_getscheduler(INT))                       \
    X(157, __plait_prctl(INT, arguments))                 \
    X(186, gettid())                                      \
    X(202, __plait_futex(arguments))                      \
    X(228, clock_gettime(INT, POINTER))                   \
    X(231, /* exit_group */ (_exit(INT), 0))              \
    X(237, /* mbind */ lack())                            \
    X(238, /* set_mempolicy */ lack())                    \
    X(239, /* get_mempolicy */ lack())                    \
    X(257, BARE(openat(INT, POINTER, INT)))               \
    X(298, /* perf_event_open */ lack())                  \
    X(309, getcpu(POINTER, POINTER))                      \
    X(314, __plait_sched_setattr(INT, POINTER, INT))      \
    X(315, __plait_sched_getattr(INT, POINTER, INT, INT)) \
    X(318, BARE(getrandom(POINTER, SIZE, INT)))           \
    X(319, /* memfd_create */ lack())                     \
    X(324, /* membarrier */ lack())                       \
    X(334, /* rseq */ lack())                             \
    X(425, /* io_uring_setup */ lack())

#define DEFINE(constant, call)                          \
    long __plait_syscall_##constant(long number, ...) { \
        __builtin_va_list arguments;                    \
        __builtin_va_start(arguments, number);          \
        long result = (long)(call);                     \
        __builtin_va_end(arguments);                    \
        return result;                                  \
    }

SYSTEM_CALLS(DEFINE)

long __plait_syscall_other(long number, ...) {
    (void)number;
    __plait_refusal("this system call is not modelled: define `syscall` in the test");
}

#define CASE(constant, call) \
    case constant: result = (long)(call); break;

long syscall(long number, ...) {
    __builtin_va_list arguments;
    __builtin_va_start(arguments, number);
    long result;
    switch (number) {
        SYSTEM_CALLS(CASE)
        default: result = __plait_syscall_other(number);
    }
    __builtin_va_end(arguments);
    return result;
}
