// The count seems only to pick a way to wait, but the choice is read afterwards.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;

static void* work(void* unused) {
    int attempts = 0, was_slow = 0;
    while (atomic_exchange(&gate, 1)) {
        if (attempts++ <= 3) {
            was_slow = 0;
        } else {
            was_slow = 1;
        }
        assert(!was_slow);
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
