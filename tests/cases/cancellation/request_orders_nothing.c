// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>

static int reason, seen;

static void note(void* unused) {
    seen = reason;  // BUG
}

static void* run(void* unused) {
    pthread_cleanup_push(note, NULL);
    for (;;) {
        pthread_testcancel();
    }
    pthread_cleanup_pop(0);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, run, NULL);
    reason = 1;  // BUG
    pthread_cancel(thread);
    pthread_join(thread, NULL);
}
