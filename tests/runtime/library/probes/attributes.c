#include "probe.h"

#include <pthread.h>
#include <sched.h>

/* The default, and then each value around the valid ones. */
#define ATTRIBUTE(object, getter, setter, ...)    \
    do {                                          \
        int value;                                \
        SHOW(getter(&object, &value));            \
        SHOW(value);                              \
        EACH_INT(wanted, __VA_ARGS__) {           \
            SHOW(setter(&object, wanted));        \
            SHOW(getter(&object, &value), value); \
        }                                         \
    } while (0)

#define NAMED(prefix, object, name) \
    ATTRIBUTE(object, prefix##_get##name, prefix##_set##name, -1, 0, 1, 2, 3, 4, 256)

static void threads(void) {
    pthread_attr_t thread;
    SHOW(pthread_attr_init(&thread));
    NAMED(pthread_attr, thread, detachstate);
    NAMED(pthread_attr, thread, inheritsched);
    NAMED(pthread_attr, thread, scope);
    NAMED(pthread_attr, thread, schedpolicy);
    EACH_INT(policy, SCHED_OTHER, SCHED_FIFO, SCHED_RR) {
        pthread_attr_setschedpolicy(&thread, policy);
        EACH_INT(priority, -1, 0, 1, 99, 100) {
            struct sched_param parameter = {priority};
            SHOW(pthread_attr_setschedparam(&thread, &parameter));
            SHOW(pthread_attr_getschedparam(&thread, &parameter), parameter.sched_priority);
        }
    }
    size_t size;
    SHOW(pthread_attr_getguardsize(&thread, &size), size);
    EACH_INT(wanted, 1 << 20, 0, PTHREAD_STACK_MIN - 1, PTHREAD_STACK_MIN, 20001) {
        SHOW(pthread_attr_setstacksize(&thread, wanted));
        SHOW(pthread_attr_getstacksize(&thread, &size), size);
        SHOW(pthread_attr_setguardsize(&thread, wanted));
        SHOW(pthread_attr_getguardsize(&thread, &size), size);
    }
    SHOW(pthread_attr_destroy(&thread));
    int state;
    SHOW(pthread_attr_getdetachstate(&thread, &state), state);
}

static void locks(void) {
    pthread_mutexattr_t mutex;
    SHOW(pthread_mutexattr_init(&mutex));
    NAMED(pthread_mutexattr, mutex, type);
    NAMED(pthread_mutexattr, mutex, pshared);
    ATTRIBUTE(mutex, pthread_mutexattr_getprotocol, pthread_mutexattr_setprotocol, -1, 0, 1, 3);
    EACH_INT(robust, -1, 0, 2) {
        SHOW(pthread_mutexattr_setrobust(&mutex, robust));
    }
    SHOW(pthread_mutexattr_destroy(&mutex));

    pthread_condattr_t condition;
    SHOW(pthread_condattr_init(&condition));
    NAMED(pthread_condattr, condition, clock);
    NAMED(pthread_condattr, condition, pshared);
    SHOW(pthread_condattr_destroy(&condition));

    pthread_rwlockattr_t rwlock;
    SHOW(pthread_rwlockattr_init(&rwlock));
    NAMED(pthread_rwlockattr, rwlock, kind_np);
    NAMED(pthread_rwlockattr, rwlock, pshared);
    SHOW(pthread_rwlockattr_destroy(&rwlock));

    pthread_barrierattr_t barrier;
    SHOW(pthread_barrierattr_init(&barrier));
    NAMED(pthread_barrierattr, barrier, pshared);
    SHOW(pthread_barrierattr_destroy(&barrier));
}

int main(void) {
    threads();
    locks();
    end_probe();
}
