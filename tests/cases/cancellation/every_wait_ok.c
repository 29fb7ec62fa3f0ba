// Each kind of wait ends with a request. A cancelled joiner leaves its thread joinable, and a
// cancelled sem_wait takes no unit.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static const struct timespec deadline = {1L << 40};
static sem_t units;
static pthread_t taker;
static int taken;

static void* take(void* unused) {
    sem_wait(&units);
    taken = 1;
    for (;;) {
        sem_timedwait(&units, &deadline);
    }
    return unused;
}

static void* join_taker(void* unused) {
    pthread_join(taker, NULL);
    return unused;
}

static void release(void* mutex) {
    pthread_mutex_unlock(mutex);
}

static void* wait_with_deadline(void* unused) {
    pthread_mutex_lock(&guard);
    pthread_cleanup_push_defer_np(release, &guard);
    for (;;) {
        pthread_cond_timedwait(&never, &guard, &deadline);
    }
    pthread_cleanup_pop_restore_np(0);
    return unused;
}

static void stop(pthread_t thread) {
    void* result;
    pthread_cancel(thread);
    pthread_join(thread, &result);
    assert(result == PTHREAD_CANCELED);
}

int main(void) {
    pthread_t thread;
    sem_init(&units, 0, 0);
    pthread_create(&taker, NULL, take, NULL);
    pthread_create(&thread, NULL, join_taker, NULL);
    stop(thread);
    sem_post(&units);
    stop(taker);
    int left;
    sem_getvalue(&units, &left);
    assert(left + taken == 1);
    pthread_create(&thread, NULL, wait_with_deadline, NULL);
    stop(thread);
    pthread_mutex_destroy(&guard);
}
