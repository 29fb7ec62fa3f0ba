// expect: sc=verified tso=verified rc11=verified
// Four stores that each add 1 cannot make 5, in any order.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int x, y;

static void *there(void *arg) {
    atomic_store(&y, atomic_load(&x) + 1);
    atomic_store(&y, atomic_load(&x) + 1);
    return arg;
}

static void *back(void *arg) {
    atomic_store(&x, atomic_load(&y) + 1);
    atomic_store(&x, atomic_load(&y) + 1);
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, there, NULL);
    pthread_create(&b, NULL, back, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
    assert(atomic_load(&y) < 5);
}
