// A wrapper passes on an order that C forbids for a load.
// expect: sc=refused rc11=refused
#include <stdatomic.h>

static atomic_int cell;

static int get(memory_order order) {
    return atomic_load_explicit(&cell, order);
}

int main(void) {
    return get(memory_order_acquire) + get(memory_order_release);
}
