// A rival can fail one compare-and-swap more often than --unroll allows, but each failure is as good
// as a later load.
// expect: sc=verified tso=verified rc11=verified
// flags: --unroll 3
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int count;

static void* add(void* arg) {
    for (int i = 0; i < 6; i++) {
        int old = atomic_load(&count);
        while (!atomic_compare_exchange_weak(&count, &old, old + 1)) {
        }
    }
    return arg;
}

int main(void) {
    pthread_t other;
    pthread_create(&other, 0, add, 0);
    add(0);
    pthread_join(other, 0);
    assert(count == 12);
}
