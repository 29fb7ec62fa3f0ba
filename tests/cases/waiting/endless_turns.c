// Two threads take a lock in turn for ever. Each gets through its wait, so that is no livelock.
// expect: sc=incomplete tso=incomplete rc11=incomplete
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static int owner;

static void* work(void* unused) {
    for (;;) {
        while (atomic_exchange(&gate, 1)) {
        }
        assert(owner++ == 0);
        owner--;
        gate = 0;
    }
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, work, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
