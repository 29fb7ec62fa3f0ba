// A helper counts through a pointer, and starts again after each yield.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;

struct backoff {
    int spins, limit;
};

static void pass_time(struct backoff* backoff) {
    if (backoff->spins++ >= backoff->limit) {
        backoff->spins = 0;
        sched_yield();
    }
}

static void* work(void* unused) {
    struct backoff backoff = {0, 1000};
    while (atomic_exchange(&gate, 1)) {
        pass_time(&backoff);
    }
    total++;
    gate = 0;
    return unused;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, work, NULL);
    pthread_create(&threads[1], NULL, work, NULL);
    pthread_create(&threads[2], NULL, work, NULL);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], NULL);
    }
    assert(total == 3);
}
