// Each wait has a new deadline, and the clock is asked whether that has really passed.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
#include <time.h>

static pthread_mutex_t guard = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int is_ready, is_late;

static int64_t now_in_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void* announce(void* unused) {
    pthread_mutex_lock(&guard);
    is_ready = 1 + is_late;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&guard);
    return unused;
}

int main(void) {
    pthread_t announcer;
    pthread_create(&announcer, NULL, announce, NULL);
    pthread_mutex_lock(&guard);
    while (!is_ready) {
        const int64_t deadline = now_in_milliseconds() + 3000;
        assert(deadline > 0 && deadline != INT64_MAX);
        const struct timespec until = {deadline / 1000, deadline % 1000 * 1000000};
        while (!is_ready && now_in_milliseconds() < deadline) {
            pthread_cond_timedwait(&changed, &guard, &until);
        }
        is_late = !is_ready;
    }
    assert(is_ready <= 2);
    pthread_mutex_unlock(&guard);
    pthread_join(announcer, NULL);
}
