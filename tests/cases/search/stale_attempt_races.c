// Only an attempt that is out of date uses the block, and nothing orders that after its allocation.
// The twins make the search swap ids.
// expect: sc=data-race tso=data-race rc11=data-race
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static struct node {
    atomic_int value;
} nodes[2];
static struct node *_Atomic top, *_Atomic block;
static atomic_int version, ready;

static void* twin(void* arg) {
    struct node* own = arg;
    own->value = 1;
    struct node* old = atomic_exchange(&top, own);
    assert(!old || old->value == 1);
    return 0;
}

static void* writer(void* arg) {
    atomic_store_explicit(&block, calloc(1, sizeof(struct node)), memory_order_relaxed);
    atomic_store_explicit(&ready, 1, memory_order_release);
    atomic_store_explicit(&version, 1, memory_order_relaxed);
    return arg;
}

static void* reader(void* arg) {
    for (;;) {
        int before = atomic_load_explicit(&version, memory_order_relaxed);
        struct node* seen = atomic_load_explicit(&block, memory_order_relaxed);
        atomic_load_explicit(&ready, memory_order_acquire);
        if (atomic_load_explicit(&version, memory_order_relaxed) == before) {
            return arg;
        }
        if (seen) {
            atomic_load_explicit(&seen->value, memory_order_relaxed);  // BUG
        }
    }
}

int main(void) {
    pthread_t threads[4];
    pthread_create(&threads[0], 0, twin, &nodes[0]);
    pthread_create(&threads[1], 0, twin, &nodes[1]);
    pthread_create(&threads[2], 0, writer, 0);
    pthread_create(&threads[3], 0, reader, 0);
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], 0);
    }
}
