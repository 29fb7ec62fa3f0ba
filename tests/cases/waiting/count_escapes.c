// The count of attempts is read later, so no number of laps covers all its values.
// expect: sc=incomplete tso=incomplete rc11=incomplete
// flags: --unroll 2
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int done;
static atomic_ulong attempts;

static void* spin(void* unused) {
    while (!done) {
        attempts += 2;
    }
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
    assert(attempts != 1);
}
