// expect: sc=assertion tso=assertion rc11=assertion
// The store that the observer must not see is made by a thread that does not exist at its first step.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static atomic_int x, go;

static void *grandchild(void *arg) {
    atomic_store(&x, 1);
    return arg;
}

static void *child(void *arg) {
    pthread_t t;
    atomic_store(&go, 1);
    pthread_create(&t, NULL, grandchild, NULL);
    pthread_join(t, NULL);
    return arg;
}

static void *observer(void *arg) {
    int went = atomic_fetch_add(&go, 0);
    assert(went || atomic_exchange(&x, 2) == 0);  // BUG
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, NULL, observer, NULL);
    pthread_create(&b, NULL, child, NULL);
    pthread_join(a, NULL);
    pthread_join(b, NULL);
}
