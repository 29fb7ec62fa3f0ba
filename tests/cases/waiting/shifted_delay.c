// The delay doubles up to a cap, by a shift that has to be checked.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static atomic_int gate;
static int total;

static void* work(void* unused) {
    int step = 0;
    while (atomic_exchange(&gate, 1)) {
        if (step < 7) {
            for (int i = 0; i != 1 << step; i++) {
            }
            step++;
        } else {
            sched_yield();
        }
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
