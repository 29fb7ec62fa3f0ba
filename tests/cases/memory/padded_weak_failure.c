// A weak compare-and-swap of a struct with padding can fail for no reason too.
// expect: sc=assertion rc11=assertion
// flags: --weak-cas-failures
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

struct tagged {
    char tag;
    int value;
};

static _Atomic struct tagged shared;

static void* claim(void* unused) {
    struct tagged expected = {0, 0}, desired = {1, 1};
    assert(atomic_compare_exchange_weak(&shared, &expected, desired));  // BUG
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, claim, NULL);
    pthread_join(thread, NULL);
    return 0;
}
