// The first value is used after the loop, so a failed attempt is no stutter.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int count;

static void* first(void* arg) {
    int seen = atomic_load(&count), old = seen;
    while (!atomic_compare_exchange_strong(&count, &old, old + 1)) {
    }
    assert(old == seen);  // BUG
    return arg;
}

static void* second(void* arg) {
    count = 5;
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
