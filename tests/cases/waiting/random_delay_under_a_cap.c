// The delay is drawn from a window that doubles.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int gate;
static int total;

static void* work(void* unused) {
    unsigned seed = 1, window = 4;
    while (atomic_exchange(&gate, 1)) {
        for (unsigned left = rand_r(&seed) % window; left > 0; left--) {
            __builtin_ia32_pause();
        }
        window = window < 1024 ? 2 * window : window;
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
