// localtime_r looks for TZ, and so races with setenv of any variable.
// expect: sc=data-race|use-after-free tso=data-race|use-after-free rc11=data-race|use-after-free
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static void* stamp(void* unused) {
    struct tm date;
    localtime_r(&(time_t){0}, &date); // BUG
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, stamp, 0);
    setenv("MODE", "fast", 1); // BUG
    pthread_join(thread, 0);
}
