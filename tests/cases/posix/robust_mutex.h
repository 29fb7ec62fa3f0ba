// A thread dies between the two halves of a transfer, and the next holder repairs it.
#include <assert.h>
#include <errno.h>
#include <pthread.h>

static pthread_mutex_t guard, other;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int left = 5, right, begun;

static void recover(int error) {
    if (error == EOWNERDEAD) {
        right = 5 - left;
#ifndef STAYS_INCONSISTENT
        error = pthread_mutex_consistent(&guard);
#endif
    }
    assert(error != ENOTRECOVERABLE);
}

static void* die(void* unused) {
    pthread_mutex_lock(&other);
    pthread_mutex_lock(&guard);
    pthread_mutex_unlock(&other);
    left--;
    begun = 1;
    pthread_cond_signal(&changed);
    return unused;
}

static void* audit(void* unused) {
    int error;
    while ((error = pthread_mutex_trylock(&guard)) == EBUSY) {
    }
    recover(error);
    assert(left + right == 5);
    pthread_mutex_unlock(&guard);
    return unused;
}

int main(void) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&guard, &attributes);
    pthread_mutex_init(&other, &attributes);
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, die, NULL);
    pthread_create(&threads[1], NULL, audit, NULL);
    recover(pthread_mutex_lock(&guard));
    while (!begun) {
#ifdef IGNORES_RESULT_OF_WAIT
        pthread_cond_wait(&changed, &guard);
#else
        recover(pthread_cond_wait(&changed, &guard));
#endif
    }
    assert(left + right == 5);
    pthread_mutex_unlock(&guard);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    assert(pthread_mutex_lock(&other) == 0);
    pthread_mutex_destroy(&guard);
}
