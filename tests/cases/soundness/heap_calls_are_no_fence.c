// Neither allocating nor freeing empties the store buffer.
// expect: sc=verified tso=assertion rc11=assertion
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static atomic_int x, y;
static int seen_x, seen_y;

static void* left(void* arg) {
    atomic_store_explicit(&x, 1, memory_order_relaxed);
    free(malloc(4));
    seen_y = atomic_load_explicit(&y, memory_order_relaxed);
    return NULL;
}

static void* right(void* arg) {
    atomic_store_explicit(&y, 1, memory_order_relaxed);
    free(malloc(4));
    seen_x = atomic_load_explicit(&x, memory_order_relaxed);
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    pthread_create(&threads[0], NULL, left, NULL);
    pthread_create(&threads[1], NULL, right, NULL);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert(seen_x || seen_y);  // BUG
    return 0;
}
