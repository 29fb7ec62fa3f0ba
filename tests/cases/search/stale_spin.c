// expect: sc=verified tso=verified rc11=verified
// An iteration can end in a stutter on a value that is out of date by then. That is no livelock.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int first, second;

static void *waiter(void *arg) {
    while (atomic_load(&first) + atomic_load(&second) != 2) {
    }
    return arg;
}

int main(void) {
    pthread_t a;
    pthread_create(&a, NULL, waiter, NULL);
    atomic_store(&first, 1);
    atomic_store(&second, 1);
    pthread_join(a, NULL);
}
