/* Only one thread at a time has anything to do. */
#include "probe.h"

#include <pthread.h>

static pthread_mutex_t mutex;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static const struct timespec past;

static void* lock_and_end(void* unused) {
    SHOW(pthread_mutex_lock(&mutex));
    SHOW(pthread_mutex_trylock(&mutex));
    return unused;
}

static void abandon(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, lock_and_end, NULL);
    pthread_join(thread, NULL);
}

static void robust_of_kind(int kind) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutexattr_settype(&attributes, kind);
    SHOW(pthread_mutex_init(&mutex, &attributes));
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_cond_wait(&condition, &mutex));
    SHOW(pthread_mutex_consistent(&mutex));

    abandon();
    SHOW(pthread_mutex_consistent(&mutex));
    abandon();
    SHOW(pthread_mutex_trylock(&mutex));
    SHOW(pthread_mutex_consistent(&mutex));
    SHOW(pthread_mutex_consistent(&mutex));
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_unlock(&mutex));

    abandon();
    SHOW(pthread_mutex_timedlock(&mutex, &past));
    SHOW(pthread_mutex_timedlock(&mutex, &past) || pthread_mutex_unlock(&mutex));
    SHOW(pthread_cond_timedwait(&condition, &mutex, &past));
    SHOW(pthread_mutex_lock(&mutex));
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_consistent(&mutex));
    SHOW(pthread_mutex_destroy(&mutex));
}

static void attributes(void) {
    pthread_mutexattr_t attributes;
    int value;
    pthread_mutexattr_init(&attributes);
    EACH_INT(setting, -1, 0, 1, 2, 99, 100) {
        SHOW(pthread_mutexattr_setrobust(&attributes, setting));
        SHOW(pthread_mutexattr_setprioceiling(&attributes, setting));
        SHOW(pthread_mutexattr_getrobust(&attributes, &value), value);
        SHOW(pthread_mutexattr_getprioceiling(&attributes, &value), value);
    }
    SHOW(pthread_mutex_getprioceiling(&mutex, &value));
    SHOW(pthread_mutex_setprioceiling(&mutex, 5, &value));
    SHOW(pthread_mutex_consistent(&mutex));
}

int main(void) {
    attributes();
    EACH_INT(kind, PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_ERRORCHECK,
             PTHREAD_MUTEX_ADAPTIVE_NP) {
        robust_of_kind(kind);
    }
    end_probe();
}
