// expect: sc=assertion tso=assertion rc11=assertion
// Each lap hands two locals to the next, and the bug needs both.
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
        assert(!((older == 1) & (old == 1) & (now == 3)));  // BUG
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
