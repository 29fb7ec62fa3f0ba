// All threads get the same struct from localtime.
// expect: sc=data-race rc11=data-race
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <time.h>

static void* stamp(void* unused) {
    time_t now = time(0);
    char text[32];
    assert(strftime(text, sizeof text, "%F %T", localtime(&now)) == 19); // BUG
    return 0;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, stamp, 0);
    stamp(0);
    pthread_join(thread, 0);
}
