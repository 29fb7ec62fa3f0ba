// Additions fold to their sum only if each is sure to happen.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int skip, total;

static void* adder(void* arg) {
    if (!atomic_load(&skip))
        atomic_fetch_add(&total, 1);
    return NULL;
}

static void* toggler(void* arg) {
    atomic_store(&skip, 1);
    atomic_store(&skip, 0);
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, adder, NULL);
    pthread_create(&threads[1], NULL, adder, NULL);
    pthread_create(&threads[2], NULL, toggler, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    assert(atomic_load(&total) != 0);  // BUG
    return 0;
}
