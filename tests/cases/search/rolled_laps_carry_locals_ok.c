// expect: sc=verified tso=verified rc11=verified
// Each lap hands two locals to the next, and the proof needs them not to be mixed up.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum { LAPS = 12 };

static atomic_int level;

static void *watcher(void *arg) {
    int older = 0;
    int old = 0;
    for (int lap = 0; lap < LAPS; lap++) {
        int now = atomic_load(&level);
        assert((older <= old) & (old <= now));
        older = old;
        old = now;
    }
    return arg;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, watcher, NULL);
    atomic_store(&level, 1);
    atomic_store(&level, 2);
    atomic_store(&level, 3);
    pthread_join(thread, NULL);
}
