// Only a request ends a pause, and only if it is enabled.
// expect: sc=deadlock tso=deadlock rc11=deadlock
#include <pthread.h>
#include <unistd.h>

static void* rest(void* disables) {
    pthread_setcancelstate(disables ? PTHREAD_CANCEL_DISABLE : PTHREAD_CANCEL_ENABLE, NULL);
    pause();  // BUG
    return NULL;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, rest, &thread);
    pthread_cancel(thread);
    pthread_join(thread, NULL);
}
