/* <threads.h>, in terms of POSIX threads. Keys, once and sleeping are with their POSIX twins. */
#include "condition.h"
#include "thread.h"

static int status_of(int error) {
    unsigned long status = __plait_select(error == 0, PLAIT_THRD_SUCCESS, PLAIT_THRD_ERROR);
    status = __plait_select(error == PLAIT_EBUSY, PLAIT_THRD_BUSY, status);
    return (int)__plait_select(error == PLAIT_ETIMEDOUT, PLAIT_THRD_TIMEDOUT, status);
}

static void run_thread(void* routine, void* argument) {
    __plait_finish_thread((void*)(long)((int (*)(void*))routine)(argument));
}

int thrd_create(thread_handle* handle, int (*routine)(void*), void* argument) {
    __plait_spawn(handle, 0, run_thread, (void*)routine, argument);
    return PLAIT_THRD_SUCCESS;
}

int thrd_join(thread_handle handle, int* result) {
    if (pthread_join(handle, NULL) != 0) {
        return PLAIT_THRD_ERROR;
    }
    if (result) {
        *result = (int)__plait_cell_load(THREAD_CELL(handle - 1, RESULT_CELL), __ATOMIC_RELAXED);
    }
    return PLAIT_THRD_SUCCESS;
}

int thrd_detach(thread_handle handle) {
    return status_of(pthread_detach(handle));
}

_Noreturn void thrd_exit(int result) {
    pthread_exit((void*)(long)result);
}

thread_handle thrd_current(void) {
    return pthread_self();
}

int thrd_equal(thread_handle left, thread_handle right) {
    return left == right;
}

int mtx_init(struct plait_mutex* mutex, int type) {
    pthread_mutex_init(mutex, NULL);
    mutex->kind = (int)__plait_select((type & ~PLAIT_MTX_TIMED) == PLAIT_MTX_RECURSIVE,
                                      PLAIT_MUTEX_RECURSIVE, PLAIT_MUTEX_NORMAL);
    return PLAIT_THRD_SUCCESS;
}

void mtx_destroy(struct plait_mutex* mutex) {
    pthread_mutex_destroy(mutex);
}

int mtx_lock(struct plait_mutex* mutex) {
    return status_of(pthread_mutex_lock(mutex));
}

int mtx_trylock(struct plait_mutex* mutex) {
    return status_of(pthread_mutex_trylock(mutex));
}

int mtx_timedlock(struct plait_mutex* mutex, const struct plait_timespec* deadline) {
    return status_of(pthread_mutex_timedlock(mutex, deadline));
}

/* Unlike POSIX, C11 leaves a stray unlock of a recursive mutex undefined. */
static int status_of_unlocking(int error) {
    if (error == PLAIT_EPERM) {
        LOCK_MISUSE("unlock of a mutex that the thread does not hold");
    }
    return status_of(error);
}

int mtx_unlock(struct plait_mutex* mutex) {
    return status_of_unlocking(pthread_mutex_unlock(mutex));
}

int cnd_init(struct plait_condition* condition) {
    return status_of(pthread_cond_init(condition, NULL));
}

void cnd_destroy(struct plait_condition* condition) {
    pthread_cond_destroy(condition);
}

int cnd_wait(struct plait_condition* condition, struct plait_mutex* mutex) {
    return status_of_unlocking(pthread_cond_wait(condition, mutex));
}

int cnd_timedwait(struct plait_condition* condition, struct plait_mutex* mutex,
                  const struct plait_timespec* deadline) {
    return status_of_unlocking(pthread_cond_timedwait(condition, mutex, deadline));
}

int cnd_signal(struct plait_condition* condition) {
    return status_of(pthread_cond_signal(condition));
}

int cnd_broadcast(struct plait_condition* condition) {
    return status_of(pthread_cond_broadcast(condition));
}
