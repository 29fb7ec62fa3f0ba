// The load acquires and the failed compare-and-swap does not, so only a retry races.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_int state;
static int payload;

static void* first(void* arg) {
    int old = atomic_load_explicit(&state, memory_order_acquire);
    while (!atomic_compare_exchange_strong_explicit(&state, &old, old + 2, memory_order_relaxed,
                                                    memory_order_relaxed)) {
    }
    return old == 1 && payload ? arg : 0;  // BUG
}

static void* second(void* arg) {
    payload = 1;  // BUG
    atomic_fetch_add_explicit(&state, 1, memory_order_release);
    return arg;
}

int main(void) {
    pthread_t a, b;
    pthread_create(&a, 0, first, 0);
    pthread_create(&b, 0, second, 0);
    pthread_join(a, 0);
    pthread_join(b, 0);
}
