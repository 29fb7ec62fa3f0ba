// Workers that wait for jobs until they are cancelled. The twin defines FORGETS_WORKER.
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER, finished = PTHREAD_COND_INITIALIZER;
static int jobs, done;

static void release(void* mutex) {
    pthread_mutex_unlock(mutex);
}

static void* work(void* unused) {
    for (;;) {
        pthread_mutex_lock(&guard);
        pthread_cleanup_push(release, &guard);
        while (jobs == 0) {
            pthread_cond_wait(&posted, &guard);
        }
        jobs--;
        done++;
        pthread_cond_signal(&finished);
        pthread_cleanup_pop(1);
    }
    return unused;
}

int main(void) {
    pthread_t workers[2];
    for (int i = 0; i < 2; i++) {
        pthread_create(&workers[i], NULL, work, NULL);
    }
    // The signal must reach the other worker, even if it wakes the one that is being cancelled.
    pthread_mutex_lock(&guard);
    jobs++;
    pthread_cond_signal(&posted);
    pthread_cancel(workers[0]);
    while (done == 0) {
        pthread_cond_wait(&finished, &guard);
    }
    pthread_mutex_unlock(&guard);
#ifndef FORGETS_WORKER
    pthread_cancel(workers[1]);
#endif
    for (int i = 0; i < 2; i++) {
        void* result;
        pthread_join(workers[i], &result);
        assert(result == PTHREAD_CANCELED);
    }
    pthread_cond_destroy(&posted);
    pthread_mutex_destroy(&guard);
}
