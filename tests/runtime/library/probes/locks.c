#include "probe.h"

#include <pthread.h>
#include <semaphore.h>

static void mutex_of_kind(int kind) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, kind);
    pthread_mutex_t mutex;
    SHOW(pthread_mutex_init(&mutex, &attributes));
    EACH_DEADLINE(deadline) {
        SHOW(pthread_mutex_timedlock(&mutex, &deadline));
        SHOW(pthread_mutex_timedlock(&mutex, &deadline) || pthread_mutex_unlock(&mutex));
        EACH_DEADLINE_CLOCK(clock) {
            int error;
            SHOW(error = pthread_mutex_clocklock(&mutex, clock, &deadline));
            SHOW(error || pthread_mutex_unlock(&mutex));
        }
        SHOW(pthread_mutex_unlock(&mutex));
    }
    SHOW(pthread_mutex_lock(&mutex));
    SHOW(pthread_mutex_trylock(&mutex));
    if (kind == PTHREAD_MUTEX_RECURSIVE || kind == PTHREAD_MUTEX_ERRORCHECK) {
        SHOW(pthread_mutex_lock(&mutex));
        for (int i = 0; i < 3; i++) {
            SHOW(pthread_mutex_unlock(&mutex));
        }
        pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
        SHOW(pthread_cond_wait(&condition, &mutex));
    }
    SHOW(pthread_mutex_unlock(&mutex));
    SHOW(pthread_mutex_destroy(&mutex));
}

static void spinlock(void) {
    pthread_spinlock_t lock;
    SHOW(pthread_spin_init(&lock, 7));
    SHOW(pthread_spin_lock(&lock));
    SHOW(pthread_spin_trylock(&lock));
    SHOW(pthread_spin_unlock(&lock));
    SHOW(pthread_spin_trylock(&lock));
    SHOW(pthread_spin_unlock(&lock));
    SHOW(pthread_spin_destroy(&lock));
}

/* Leaves the lock as it was. */
#define ATTEMPT(call)                          \
    do {                                       \
        int error;                             \
        SHOW(error = call);                    \
        if (error == 0) {                      \
            SHOW(pthread_rwlock_unlock(lock)); \
        }                                      \
    } while (0)

static void attempt_each_way(pthread_rwlock_t* lock) {
    ATTEMPT(pthread_rwlock_tryrdlock(lock));
    ATTEMPT(pthread_rwlock_trywrlock(lock));
    EACH_DEADLINE(deadline) {
        ATTEMPT(pthread_rwlock_timedrdlock(lock, &deadline));
        ATTEMPT(pthread_rwlock_timedwrlock(lock, &deadline));
        EACH_DEADLINE_CLOCK(clock) {
            ATTEMPT(pthread_rwlock_clockrdlock(lock, clock, &deadline));
            ATTEMPT(pthread_rwlock_clockwrlock(lock, clock, &deadline));
        }
    }
}

static void rwlock_of_kind(int kind) {
    pthread_rwlockattr_t attributes;
    pthread_rwlockattr_init(&attributes);
    pthread_rwlockattr_setkind_np(&attributes, kind);
    pthread_rwlock_t lock;
    SHOW(pthread_rwlock_init(&lock, &attributes));
    attempt_each_way(&lock);
    SHOW(pthread_rwlock_rdlock(&lock));
    attempt_each_way(&lock);
    SHOW(pthread_rwlock_unlock(&lock));
    SHOW(pthread_rwlock_wrlock(&lock));
    attempt_each_way(&lock);
    SHOW(pthread_rwlock_unlock(&lock));
    SHOW(pthread_rwlock_destroy(&lock));
}

static void semaphore_at(unsigned start) {
    sem_t semaphore;
    int value;
    EACH_DEADLINE(deadline) {
        SHOW(sem_init(&semaphore, 7, start));
        SHOW(sem_timedwait(&semaphore, &deadline));
        EACH_DEADLINE_CLOCK(clock) {
            SHOW(sem_clockwait(&semaphore, clock, &deadline));
        }
        SHOW(sem_trywait(&semaphore));
        SHOW(sem_post(&semaphore));
        SHOW(sem_wait(&semaphore));
        SHOW(sem_getvalue(&semaphore, &value), value);
        SHOW(sem_destroy(&semaphore));
    }
    SHOW(sem_init(&semaphore, 0, SEM_VALUE_MAX + 1U));
}

static void barrier(void) {
    pthread_barrier_t alone;
    SHOW(pthread_barrier_init(&alone, NULL, -1));
    SHOW(pthread_barrier_init(&alone, NULL, INT_MAX));
    SHOW(pthread_barrier_init(&alone, NULL, 1));
    SHOW(pthread_barrier_wait(&alone));
    SHOW(pthread_barrier_wait(&alone));
    SHOW(pthread_barrier_destroy(&alone));
}

static void condition(void) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t idle;
    SHOW(pthread_cond_init(&idle, NULL));
    SHOW(pthread_cond_signal(&idle));
    SHOW(pthread_cond_broadcast(&idle));
    pthread_mutex_lock(&mutex);
    EACH_DEADLINE(deadline) {
        SHOW(pthread_cond_timedwait(&idle, &mutex, &deadline));
        EACH_DEADLINE_CLOCK(clock) {
            SHOW(pthread_cond_clockwait(&idle, &mutex, clock, &deadline));
        }
    }
    SHOW(pthread_mutex_trylock(&mutex));
    pthread_mutex_unlock(&mutex);
    SHOW(pthread_cond_destroy(&idle));
}

int main(void) {
    EACH_INT(kind, PTHREAD_MUTEX_NORMAL, PTHREAD_MUTEX_RECURSIVE, PTHREAD_MUTEX_ERRORCHECK,
             PTHREAD_MUTEX_ADAPTIVE_NP) {
        mutex_of_kind(kind);
    }
    spinlock();
    EACH_INT(kind, PTHREAD_RWLOCK_PREFER_READER_NP, PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP) {
        rwlock_of_kind(kind);
    }
    EACH_INT(start, 0, 9) {
        semaphore_at(start);
    }
    barrier();
    condition();
    end_probe();
}
