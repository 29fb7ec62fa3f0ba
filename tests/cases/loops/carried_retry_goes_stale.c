// One path does not read again, and waits for ever on the value that it has.
// expect: sc=livelock tso=livelock rc11=livelock
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int locked = 1;

static void* first(void* arg) {
    int old = atomic_load(&locked);
    while (old != 0 || !atomic_compare_exchange_strong(&locked, &old, 1)) {
    }
    return arg;
}

static void* second(void* arg) {
    locked = 0;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
