// Each thread logs the time, in a build with _FORTIFY_SOURCE.
// expect: sc=verified rc11=verified
// flags: -- -O2 -D_FORTIFY_SOURCE=2
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <syslog.h>
#include <time.h>

static void* stamp(void* unused) {
    time_t now = time(0);
    struct tm date;
    char text[32];
    assert(strftime(text, sizeof text, "%F %T", localtime_r(&now, &date)) == 19);
    syslog(LOG_INFO, "%s: %m (%d)", text, 1);
    return 0;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, stamp, 0);
    stamp(0);
    pthread_join(thread, 0);
}
