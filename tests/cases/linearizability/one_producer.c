// Each end of the ring belongs to one thread. Nothing checks for a full ring, so the serial runs
// must not have more pushes than that thread makes.
// expect: sc=verified rc11=verified
#include <plait/linearizable.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { CALLS = 3 };

struct ring {
    atomic_int tail;
    int head;
    long items[CALLS];
};

static void *create(void) {
    return calloc(1, sizeof(struct ring));
}

static long push(void *structure, long value) {
    struct ring *ring = structure;
    int tail = atomic_load_explicit(&ring->tail, memory_order_relaxed);
    ring->items[tail] = value;
    atomic_store_explicit(&ring->tail, tail + 1, memory_order_release);
    return PLAIT_NOTHING;
}

static long pop(void *structure, long unused) {
    struct ring *ring = structure;
    return ring->head == atomic_load_explicit(&ring->tail, memory_order_acquire)
               ? PLAIT_EMPTY
               : ring->items[ring->head++];
}

int main(void) {
    plait_check_linearizable(&(struct plait_test){
        .threads = 2, .calls = CALLS, .create = create, .destroy = free,
        .operations = {{.name = "push", .call = push, .arguments = 2, .thread = 1},
                       {.name = "pop", .call = pop, .thread = 2}}});
}
