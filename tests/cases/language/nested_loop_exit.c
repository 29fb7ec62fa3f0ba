// Two counters are constant in every iteration, but not after a jump out of both loops.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int phase;

static void* writer(void* unused) {
    phase = 1;
    phase = 2;
    return unused;
}

static void reader(void) {
    int row, column = 0;
    for (row = 0; row < 2; row++) {
        for (column = 0; column < 2; column++) {
            if (phase == 1) goto found;
        }
    }
found:
    assert(row != 1 || column != 0);  // BUG
}

int main(void) {
    pthread_t other;
    pthread_create(&other, NULL, writer, NULL);
    reader();
    pthread_join(other, NULL);
}
