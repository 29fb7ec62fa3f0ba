// The loop's only exit is in a function that it calls.
#include <pthread.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static int stops, laps;

static void leave_if_asked(void) {
    pthread_mutex_lock(&guard);
    int must_stop = stops;
    laps ^= 1;
    pthread_mutex_unlock(&guard);
    if (must_stop) {
        pthread_exit(NULL);
    }
}

static void* work(void* unused) {
    for (;;) {
        leave_if_asked();
    }
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, work, NULL);
    pthread_mutex_lock(&guard);
#ifndef NEVER_ASKS
    stops = 1;
#endif
    pthread_mutex_unlock(&guard);
    pthread_join(thread, NULL);
}
