// Each lap swaps two locals, and may end with either order.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int done, beat;

static void* spin(void* unused) {
    int first = 1, second = 2, laps = 0;
    while (!done) {
        int kept = first;
        first = second;
        second = kept;
        laps = laps < 50 ? laps + 1 : laps;
    }
    assert(first + second == 3);
    assert(laps < 50 || first == 1);
    return unused;
}

static void* end(void* unused) {
    done = 1;
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, spin, NULL);
    pthread_create(&threads[1], NULL, end, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
