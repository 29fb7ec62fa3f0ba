// expect: sc=assertion tso=assertion rc11=assertion
// The lost update shows only above the 64th bit.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static _Atomic unsigned __int128 total;

static void *worker(void *arg) {
    atomic_store(&total, atomic_load(&total) + ((unsigned __int128)1 << 63));
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, worker, NULL);
    pthread_create(&b, NULL, worker, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    assert(atomic_load(&total) >> 64 == 1);  // BUG
}
