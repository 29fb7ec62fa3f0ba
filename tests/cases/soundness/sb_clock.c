// Reading the clock is no fence.
// expect: sc=verified tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

static atomic_int x, y;
static int a, b;

static void* left(void* arg) {
    atomic_store_explicit(&x, 1, memory_order_relaxed);
    time(NULL);
    a = atomic_load_explicit(&y, memory_order_relaxed);
    return NULL;
}

static void* right(void* arg) {
    atomic_store_explicit(&y, 1, memory_order_relaxed);
    time(NULL);
    b = atomic_load_explicit(&x, memory_order_relaxed);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, left, NULL);
    pthread_create(&threads[1], NULL, right, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert(a || b);
    return 0;
}
