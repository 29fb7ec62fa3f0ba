// A joined thread's store is no sure source if a path skips it. The run that first skips it passes,
// so only a problem that does not fold the last load leads to the failure.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int skip, stored, window, seen;

static void* writer(void* arg) {
    if (!atomic_load(&skip)) {
        atomic_store(&stored, 1);
    }
    atomic_store(&window, 1);
    atomic_store(&window, 0);
    return arg;
}

static void* watcher(void* arg) {
    atomic_store(&skip, 1);
    atomic_store(&seen, atomic_load(&window));
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], 0, writer, 0);
    pthread_create(&threads[1], 0, watcher, 0);
    pthread_join(threads[0], 0);
    pthread_join(threads[1], 0);
    assert(atomic_load(&stored) >= atomic_load(&seen));  // BUG
}
