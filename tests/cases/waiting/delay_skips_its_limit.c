// The delay loop steps over its limit, and so never ends.
// expect: sc=livelock tso=livelock rc11=livelock
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;
static atomic_uint limit = 1;

static void* work(void* unused) {
    unsigned delay = limit;
    while (atomic_exchange(&gate, 1)) {
        for (unsigned i = 0; i != delay; i += 1U << 30) {
        }
    }
    total++;
    gate = 0;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, work, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(total == 2);
}
