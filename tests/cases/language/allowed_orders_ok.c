// Every order that C allows, passed at run time.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <stdatomic.h>

static atomic_int cell;
static atomic_flag flag;

int main(void) {
    for (int order = memory_order_relaxed; order <= memory_order_seq_cst; order++) {
        int old = atomic_fetch_add_explicit(&cell, 1, order) + 1;
        atomic_thread_fence(order);
        if (order != memory_order_release && order != memory_order_acq_rel) {
            assert(atomic_load_explicit(&cell, order) == old);
            assert(atomic_compare_exchange_strong_explicit(&cell, &old, old, order, order));
        }
        if (order == memory_order_relaxed || order == memory_order_release ||
            order == memory_order_seq_cst) {
            atomic_flag_clear_explicit(&flag, order);
        }
    }
}
