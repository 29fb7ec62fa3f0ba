// A thread that is cancelled in a wait takes the mutex again, and ends with it.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <pthread.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;

static void* wait_for_ever(void* unused) {
    pthread_mutex_lock(&guard);
    for (;;) {
        pthread_cond_wait(&never, &guard);
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, wait_for_ever, NULL);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
    pthread_mutex_lock(&guard);  // BUG
}
