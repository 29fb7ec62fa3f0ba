// expect: sc=assertion tso=assertion rc11=assertion
// The laps are equal, but the bug needs all of them to be run.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { LAPS = 12 };

static atomic_int count, busy;

static void *counter(void *arg) {
    for (int lap = 0; lap < LAPS; lap++) {
        atomic_store(&busy, 1);
        atomic_fetch_add(&count, 1);
        atomic_store(&busy, 0);
    }
    return arg;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, counter, NULL);
    // Without a second writer, each lap would store a constant of its own.
    int seen = atomic_exchange(&count, 0);
    assert(!(seen == LAPS && atomic_load(&busy)));  // BUG
    pthread_join(thread, NULL);
}
