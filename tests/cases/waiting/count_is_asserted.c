// A thread may wait for any number of attempts.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;

static void* work(void* unused) {
    int attempts = 0;
    while (atomic_exchange(&gate, 1)) {
        assert(++attempts < 3000);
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
