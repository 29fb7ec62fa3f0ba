// What the calls that do not block return.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const struct timespec past = {0, 0}, invalid = {0, -1};
static pthread_mutex_t normal = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pthread_mutex_t checking = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t shared = PTHREAD_RWLOCK_INITIALIZER;
static pthread_spinlock_t spinlock;

static void* stranger(void* unused) {
    assert(pthread_mutex_trylock(&normal) == EBUSY);
    assert(pthread_mutex_timedlock(&normal, &past) == ETIMEDOUT);
    assert(pthread_mutex_timedlock(&normal, &invalid) == EINVAL);
    assert(pthread_mutex_trylock(&recursive) == EBUSY);
    assert(pthread_mutex_unlock(&recursive) == EPERM);
    assert(pthread_mutex_unlock(&checking) == EPERM);
    assert(pthread_cond_wait(&condition, &checking) == EPERM);
    assert(pthread_rwlock_trywrlock(&shared) == EBUSY);
    assert(pthread_rwlock_timedwrlock(&shared, &past) == ETIMEDOUT);
    assert(pthread_rwlock_tryrdlock(&shared) == 0);
    assert(pthread_rwlock_unlock(&shared) == 0);
    assert(pthread_spin_trylock(&spinlock) == EBUSY);
    return unused;
}

static void semaphores(void) {
    sem_t semaphore;
    int value;
    assert(sem_init(&semaphore, 0, -1) == -1 && errno == EINVAL);
    sem_init(&semaphore, 0, 1);
    sem_post(&semaphore);
    assert(sem_getvalue(&semaphore, &value) == 0 && value == 2);
    assert(sem_trywait(&semaphore) == 0 && sem_timedwait(&semaphore, &past) == 0);
    assert(sem_trywait(&semaphore) == -1 && errno == EAGAIN);
    assert(sem_timedwait(&semaphore, &past) == -1 && errno == ETIMEDOUT);
    assert(sem_destroy(&semaphore) == 0);
}

static void futexes(void) {
    int word = 1;
    assert(syscall(SYS_futex, &word, FUTEX_WAIT, 0, NULL) == -1 && errno == EAGAIN);
    assert(syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX) == 0);
    assert(syscall(SYS_futex, &word, FUTEX_WAIT_BITSET, 1, &past, NULL, FUTEX_BITSET_MATCH_ANY) ==
               -1 &&
           errno == ETIMEDOUT);
}

int main(void) {
    assert(pthread_mutex_lock(&normal) == 0 && pthread_mutex_trylock(&normal) == EBUSY);
    assert(pthread_mutex_lock(&recursive) == 0 && pthread_mutex_trylock(&recursive) == 0);
    assert(pthread_mutex_unlock(&recursive) == 0);
    assert(pthread_mutex_lock(&checking) == 0 && pthread_mutex_lock(&checking) == EDEADLK);
    assert(pthread_mutex_trylock(&checking) == EBUSY);
    assert(pthread_rwlock_rdlock(&shared) == 0 && pthread_rwlock_rdlock(&shared) == 0);
    pthread_spin_init(&spinlock, PTHREAD_PROCESS_PRIVATE);
    pthread_spin_lock(&spinlock);
    pthread_t threads[1];
    pthread_create(&threads[0], NULL, stranger, NULL);
    pthread_join(threads[0], NULL);
    assert(pthread_mutex_unlock(&recursive) == 0 && pthread_mutex_unlock(&recursive) == EPERM);
    assert(pthread_cond_timedwait(&condition, &normal, &invalid) == EINVAL);
    assert(pthread_cond_clockwait(&condition, &normal, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    pthread_rwlock_unlock(&shared);
    pthread_rwlock_unlock(&shared);
    assert(pthread_rwlock_trywrlock(&shared) == 0 && pthread_rwlock_tryrdlock(&shared) == EBUSY);
    semaphores();
    futexes();
}
