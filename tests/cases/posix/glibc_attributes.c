// Attributes keep their values and reject bad ones.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <errno.h>
#include <pthread.h>

int main(void) {
    int value;
    size_t size;
    pthread_attr_t thread;
    pthread_attr_init(&thread);
    assert(pthread_attr_getdetachstate(&thread, &value) == 0 && value == PTHREAD_CREATE_JOINABLE);
    assert(pthread_attr_setdetachstate(&thread, 7) == EINVAL);
    assert(pthread_attr_setstacksize(&thread, 1) == EINVAL);
    assert(pthread_attr_setstacksize(&thread, 1 << 20) == 0);
    assert(pthread_attr_getstacksize(&thread, &size) == 0 && size == 1 << 20);
    assert(pthread_attr_setscope(&thread, PTHREAD_SCOPE_SYSTEM) == 0);
    assert(pthread_attr_setscope(&thread, PTHREAD_SCOPE_PROCESS) == ENOTSUP);
    assert(pthread_attr_setschedpolicy(&thread, SCHED_RR) == 0);
    assert(pthread_attr_destroy(&thread) == 0);

    pthread_mutexattr_t mutex;
    pthread_mutexattr_init(&mutex);
    assert(pthread_mutexattr_settype(&mutex, 9) == EINVAL);
    pthread_mutexattr_settype(&mutex, PTHREAD_MUTEX_RECURSIVE);
    assert(pthread_mutexattr_setpshared(&mutex, PTHREAD_PROCESS_SHARED) == 0);
    assert(pthread_mutexattr_gettype(&mutex, &value) == 0 && value == PTHREAD_MUTEX_RECURSIVE);

    pthread_condattr_t condition;
    pthread_condattr_init(&condition);
    assert(pthread_condattr_setclock(&condition, CLOCK_THREAD_CPUTIME_ID) == EINVAL);
    pthread_condattr_setclock(&condition, CLOCK_MONOTONIC);
    assert(pthread_condattr_getclock(&condition, &value) == 0 && value == CLOCK_MONOTONIC);

    assert(pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &value) == 0);
    assert(value == PTHREAD_CANCEL_ENABLE);
}
