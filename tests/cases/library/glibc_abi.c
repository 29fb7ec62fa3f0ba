// The models' structures and numbers are glibc's.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include "../../../runtime/library/abi.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

#define SAME(model, real) assert((long)(PLAIT_##model) == (long)(real))
#define NAMED(name) assert((long)(PLAIT_##name) == (long)(name))
#define FITS(model, real) \
    assert(sizeof(struct model) <= sizeof(real) && _Alignof(struct model) <= _Alignof(real))

static void errors(void) {
    NAMED(EPERM);
    NAMED(ENOENT);
    NAMED(ESRCH);
    NAMED(EBADF);
    NAMED(EFAULT);
    NAMED(ENOTTY);
    NAMED(ENOSYS);
    NAMED(EHWPOISON);
    NAMED(EAGAIN);
    NAMED(ENOMEM);
    NAMED(EBUSY);
    NAMED(EINVAL);
    NAMED(ERANGE);
    NAMED(EDEADLK);
    NAMED(ENOTSUP);
    NAMED(ETIMEDOUT);
    NAMED(EOWNERDEAD);
    NAMED(ENOTRECOVERABLE);
    NAMED(EIO);
    NAMED(EEXIST);
    NAMED(EPIPE);
    NAMED(ENAMETOOLONG);
    NAMED(EOVERFLOW);
    NAMED(EOF);
}

static void layouts(void) {
    FITS(plait_thread_attributes, pthread_attr_t);
    FITS(plait_mutex, pthread_mutex_t);
    FITS(plait_mutex, mtx_t);
    FITS(plait_mutex_attributes, pthread_mutexattr_t);
    FITS(plait_condition, pthread_cond_t);
    FITS(plait_condition, cnd_t);
    FITS(plait_condition_attributes, pthread_condattr_t);
    FITS(plait_rwlock, pthread_rwlock_t);
    FITS(plait_rwlock_attributes, pthread_rwlockattr_t);
    FITS(plait_semaphore, sem_t);
    FITS(plait_barrier, pthread_barrier_t);
    FITS(plait_barrier_attributes, pthread_barrierattr_t);
    assert(offsetof(struct plait_mutex, kind) == offsetof(pthread_mutex_t, __data.__kind));
    assert(offsetof(struct plait_rwlock, preference) == offsetof(pthread_rwlock_t, __data.__flags));
    assert(offsetof(struct plait_timespec, nanoseconds) == offsetof(struct timespec, tv_nsec));
    assert(offsetof(struct plait_timespec, nanoseconds) == offsetof(struct timeval, tv_usec));
    assert(sizeof(pthread_t) == sizeof(long) && sizeof(thrd_t) == sizeof(long));
    assert(sizeof(pthread_once_t) == sizeof(int) && sizeof(once_flag) == sizeof(int));
    assert(sizeof(pthread_key_t) == sizeof(int) && sizeof(tss_t) == sizeof(int));
    assert(sizeof(pthread_spinlock_t) == sizeof(int));
}

static void threads(void) {
    SAME(JOINABLE, PTHREAD_CREATE_JOINABLE);
    SAME(DETACHED, PTHREAD_CREATE_DETACHED);
    SAME(STACK_MIN, PTHREAD_STACK_MIN);
    SAME(MUTEX_NORMAL, PTHREAD_MUTEX_NORMAL);
    SAME(MUTEX_RECURSIVE, PTHREAD_MUTEX_RECURSIVE);
    SAME(MUTEX_ERRORCHECK, PTHREAD_MUTEX_ERRORCHECK);
    SAME(MUTEX_ADAPTIVE, PTHREAD_MUTEX_ADAPTIVE_NP);
    SAME(PREFER_WRITER_NONRECURSIVE, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP);
    SAME(BARRIER_SERIAL_THREAD, PTHREAD_BARRIER_SERIAL_THREAD);
    SAME(DESTRUCTOR_ITERATIONS, PTHREAD_DESTRUCTOR_ITERATIONS);
    SAME(THRD_SUCCESS, thrd_success);
    SAME(THRD_BUSY, thrd_busy);
    SAME(THRD_ERROR, thrd_error);
    SAME(THRD_TIMEDOUT, thrd_timedout);
    SAME(MTX_RECURSIVE, mtx_recursive);
    SAME(MTX_TIMED, mtx_timed);
    SAME(PRIO_INHERIT, PTHREAD_PRIO_INHERIT);
    SAME(PRIO_PROTECT, PTHREAD_PRIO_PROTECT);
}

static void kernel(void) {
    NAMED(CLOCK_REALTIME);
    NAMED(CLOCK_MONOTONIC);
    NAMED(CLOCK_PROCESS_CPUTIME_ID);
    NAMED(CLOCK_THREAD_CPUTIME_ID);
    NAMED(CLOCK_MONOTONIC_RAW);
    NAMED(CLOCK_REALTIME_COARSE);
    NAMED(CLOCK_MONOTONIC_COARSE);
    NAMED(CLOCK_BOOTTIME);
    NAMED(CLOCK_REALTIME_ALARM);
    NAMED(CLOCK_BOOTTIME_ALARM);
    NAMED(CLOCK_TAI);
    NAMED(FUTEX_WAIT);
    NAMED(FUTEX_WAKE);
    NAMED(FUTEX_WAIT_BITSET);
    NAMED(FUTEX_WAKE_BITSET);
    NAMED(FUTEX_CLOCK_REALTIME);
    NAMED(SCHED_OTHER);
    NAMED(SCHED_FIFO);
    NAMED(SCHED_RR);
    NAMED(SCHED_BATCH);
    NAMED(SCHED_IDLE);
    NAMED(SCHED_RESET_ON_FORK);
    SAME(FUTEX_PRIVATE, FUTEX_PRIVATE_FLAG);
    SAME(SC_ARG_MAX, _SC_ARG_MAX);
    SAME(SC_CLK_TCK, _SC_CLK_TCK);
    SAME(SC_NGROUPS_MAX, _SC_NGROUPS_MAX);
    SAME(SC_OPEN_MAX, _SC_OPEN_MAX);
    SAME(SC_VERSION, _SC_VERSION);
    SAME(SC_PAGESIZE, _SC_PAGESIZE);
    SAME(SC_SEM_VALUE_MAX, _SC_SEM_VALUE_MAX);
    SAME(SC_LINE_MAX, _SC_LINE_MAX);
    SAME(SC_IOV_MAX, _SC_IOV_MAX);
    SAME(SC_THREADS, _SC_THREADS);
    SAME(SC_GETGR_R_SIZE_MAX, _SC_GETGR_R_SIZE_MAX);
    SAME(SC_GETPW_R_SIZE_MAX, _SC_GETPW_R_SIZE_MAX);
    SAME(SC_LOGIN_NAME_MAX, _SC_LOGIN_NAME_MAX);
    SAME(SC_THREAD_DESTRUCTOR_ITERATIONS, _SC_THREAD_DESTRUCTOR_ITERATIONS);
    SAME(SC_THREAD_KEYS_MAX, _SC_THREAD_KEYS_MAX);
    SAME(SC_THREAD_STACK_MIN, _SC_THREAD_STACK_MIN);
    SAME(SC_THREAD_THREADS_MAX, _SC_THREAD_THREADS_MAX);
    SAME(SC_NPROCESSORS_CONF, _SC_NPROCESSORS_CONF);
    SAME(SC_NPROCESSORS_ONLN, _SC_NPROCESSORS_ONLN);
    SAME(SC_PHYS_PAGES, _SC_PHYS_PAGES);
    SAME(SC_AVPHYS_PAGES, _SC_AVPHYS_PAGES);
    SAME(SC_MONOTONIC_CLOCK, _SC_MONOTONIC_CLOCK);
    SAME(SC_HOST_NAME_MAX, _SC_HOST_NAME_MAX);
    SAME(SC_LEVEL1_ICACHE_SIZE, _SC_LEVEL1_ICACHE_SIZE);
    SAME(SC_LEVEL3_CACHE_LINESIZE, _SC_LEVEL3_CACHE_LINESIZE);
    SAME(SC_MINSIGSTKSZ, _SC_MINSIGSTKSZ);
    SAME(SC_SIGSTKSZ, _SC_SIGSTKSZ);
    SAME(MALLOC_ALIGNMENT, _Alignof(max_align_t));
}

static void mappings(void) {
    NAMED(PROT_READ);
    NAMED(PROT_WRITE);
    NAMED(MAP_SHARED);
    NAMED(MAP_PRIVATE);
    NAMED(MAP_TYPE);
    NAMED(MAP_FIXED);
    NAMED(MAP_ANONYMOUS);
    NAMED(MAP_32BIT);
    NAMED(MAP_GROWSDOWN);
    NAMED(MAP_HUGETLB);
    NAMED(MAP_FIXED_NOREPLACE);
    NAMED(MADV_WILLNEED);
    NAMED(MADV_DONTNEED);
    NAMED(MADV_FREE);
    NAMED(MADV_REMOVE);
    NAMED(MADV_DONTFORK);
    NAMED(MADV_POPULATE_WRITE);
    NAMED(MADV_DONTNEED_LOCKED);
}

int main(void) {
    errors();
    layouts();
    threads();
    kernel();
    mappings();
}
