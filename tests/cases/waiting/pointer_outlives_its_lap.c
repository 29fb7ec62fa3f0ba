// The local of one lap is read in the next, once the loop has become cyclic.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
// flags: --no-warmup
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int done;
static int laps, *kept;

static void* end(void* unused) {
    done = 1;
    return unused;
}

static void* spin(void* unused) {
    while (!done) {
        int local = 1;
        if (laps == 6 && !done) {
            assert(*kept == 1);
        }
        kept = laps == 5 ? &local : kept;
        laps += laps < 6;
    }
    return unused;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, end, NULL);
    pthread_create(&threads[1], NULL, spin, NULL);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
    }
}
