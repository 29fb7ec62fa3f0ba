// A relaxed flag does not order a write before pthread_exit ends a local. In most runs `late` does.
// expect: sc=data-race tso=data-race rc11=data-race
#include <pthread.h>
#include <stdatomic.h>

static _Atomic(int*) lent;
static atomic_int returned, late;

static void* owner(void* arg) {
    int own;
    atomic_store(&lent, &own);
    while (!atomic_load(&returned)) {
    }
    atomic_load(&late);
    pthread_exit(arg);
}

static void* borrower(void* arg) {
    int* cell;
    while (!(cell = atomic_load(&lent))) {
    }
    *cell = 1;  // BUG
    atomic_store_explicit(&returned, 1, memory_order_relaxed);
    atomic_store_explicit(&late, 1, memory_order_release);
    return arg;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, owner, NULL);
    pthread_create(&threads[1], NULL, borrower, NULL);
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    return 0;
}
