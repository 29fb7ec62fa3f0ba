// Nothing frees a thread-local but the end of its thread, which may come before the last use.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <pthread.h>
#include <stdatomic.h>

static _Thread_local atomic_int own;
static _Atomic(atomic_int*) lent;
static atomic_int taken;

static void* owner(void* arg) {
    atomic_store(&lent, &own);
    while (!atomic_load(&taken)) {
    }
    return NULL;
}

static void* borrower(void* arg) {
    atomic_int* cell;
    while (!(cell = atomic_load(&lent))) {
    }
    atomic_store(&taken, 1);
    atomic_store(cell, 1);  // BUG
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, owner, NULL);
    pthread_create(&threads[1], NULL, borrower, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
