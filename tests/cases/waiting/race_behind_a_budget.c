// Only every 64th lap writes `statistics`, right after another plain access.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static atomic_int ready, phase, done;
static int setting, statistics;

static void* poll_until_done(void* unused) {
    while (!ready) {
    }
    for (unsigned spins = 1; !done; spins++) {
        phase = 1;
        int copy = setting;
        if (spins % 64 != 0) {
        } else {
            statistics = copy;
        }
        phase = 0;
    }
    return unused;
}

int main(void) {
    pthread_t poller;
    pthread_create(&poller, NULL, poll_until_done, NULL);
    setting = 1;
    ready = 1;
    if (phase == 0 && phase == 1 && phase == 0 && phase == 1) {
        done = 1;
        statistics = 2;
    }
    done = 1;
    pthread_join(poller, NULL);
}
