// The count goes into a helper and comes back, and only sets the length of a delay.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;

static unsigned pass_time(unsigned attempts) {
    for (volatile unsigned i = 0; i != attempts * 1000000; i++) {
    }
    return attempts + 1;
}

static void* work(void* unused) {
    unsigned attempts = 0;
    while (atomic_exchange(&gate, 1)) {
        attempts = pass_time(attempts);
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
