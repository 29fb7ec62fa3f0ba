/* Only one thread at a time has anything to do: most cancel themselves, and then make one call. */
#include "probe.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static sem_t empty, full;
static const struct timespec zero, invalid = {0, -1};
static int unlock_error;

static void unlock(void* unused) {
    unlock_error = pthread_mutex_unlock(&mutex);
    usleep(1);
}

/* clang-format off */
#define CALLS(X)                                                                          \
    X(pthread_testcancel())                                                               \
    X(sleep(0)) X(usleep(0)) X(nanosleep(&zero, NULL)) X(nanosleep(&invalid, NULL))       \
    X(clock_nanosleep(CLOCK_MONOTONIC, 0, &zero, NULL)) X(thrd_sleep(&zero, NULL))        \
    X(poll(NULL, 0, 0)) X(select(0, NULL, NULL, NULL, &(struct timeval){0}))              \
    X(pause()) X(write(1, "x", 1)) X(read(0, &chosen, 1))                                 \
    X(close(-1)) X(open("/nowhere", O_RDONLY)) X(msync(NULL, 0, MS_SYNC))                 \
    X(getrandom(&(char){0}, 1, 0)) X(getentropy(&(char){0}, 1))                           \
    X(syscall(SYS_close, -1)) X(syscall(SYS_nanosleep, &zero, NULL); usleep(0))           \
    X(syscall(SYS_read, -1, &chosen, 1)) X(syscall(SYS_open, "/nowhere", O_RDONLY))       \
    X(sched_yield()) X(pthread_join(pthread_self(), NULL))                                \
    X(sem_wait(&empty)) X(sem_wait(&full)) X(sem_trywait(&empty)) X(sem_post(&full))      \
    X(sem_timedwait(&full, &zero)) X(sem_timedwait(&full, &invalid))                      \
    X(sem_clockwait(&empty, CLOCK_MONOTONIC, &zero))                                      \
    X(pthread_mutex_lock(&mutex); pthread_cond_wait(&condition, &mutex))                  \
    X(pthread_cond_wait(&condition, &mutex))                                              \
    X(pthread_cond_timedwait(&condition, &mutex, &invalid))                               \
    X(pthread_rwlock_wrlock(&rwlock); pthread_rwlock_unlock(&rwlock))                     \
    X(pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL); usleep(0))                    \
    X(pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL))                           \
    X(pthread_exit((void*)7))
/* clang-format on */

#define TEXT_OF(...) #__VA_ARGS__,
#define MAKE_IF_CHOSEN(...) \
    if (chosen-- == 0) {    \
        __VA_ARGS__;        \
    }

static void* cancel_and_call(void* number) {
    long chosen = (long)number;
    pthread_cleanup_push(unlock, NULL);
    pthread_cancel(pthread_self());
    CALLS(MAKE_IF_CHOSEN)
    pthread_cleanup_pop(0);
    return NULL;
}

static void show_type(void* unused) {
    int type;
    SHOW(pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, &type), type);
    pthread_setcanceltype(type, NULL);
}

static void deferring_handlers(void) {
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
    pthread_cleanup_push_defer_np(show_type, NULL);
    show_type(NULL);
    pthread_cleanup_pop_restore_np(1);
    pthread_setcanceltype(PTHREAD_CANCEL_DEFERRED, NULL);
}

int main(void) {
    static const text calls[] = {CALLS(TEXT_OF)};
    sem_init(&empty, 0, 0);
    sem_init(&full, 0, 9);
    deferring_handlers();
    for (long i = 0; i < sizeof calls / sizeof *calls; i++) {
        pthread_t thread;
        void* result;
        unlock_error = -1;
        pthread_create(&thread, NULL, cancel_and_call, (void*)i);
        pthread_join(thread, &result);
        printf("%s: result %ld, unlock %d\n", calls[i], (long)result, unlock_error);
    }
    end_probe();
}
