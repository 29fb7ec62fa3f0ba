// Each way to use a wide atomic, with padding that is never written.
// expect: sc=verified rc11=verified
#include <assert.h>
#include <stdatomic.h>

struct record {
    char tag;
    long values[3];
    short last;
};

static struct record make(int number) {
    struct record record;
    record.tag = record.last = number;
    record.values[0] = record.values[1] = record.values[2] = number;
    return record;
}

int main(void) {
    _Atomic struct record first, second = make(1);
    atomic_init(&first, make(2));
    assert(!atomic_is_lock_free(&first) && !__atomic_always_lock_free(sizeof first, 0));
    (void)first;
    struct record plain = first = second;
    assert(plain.last == 1 && atomic_exchange(&first, make(3)).values[2] == 1);
    assert(!atomic_compare_exchange_strong(&first, &plain, make(4)) && plain.last == 3);
    assert(atomic_compare_exchange_strong_explicit(&first, &plain, make(4), memory_order_acq_rel,
                                                   memory_order_acquire));
    assert(plain.last == 3 && atomic_load(&first).last == 4);
    struct record next = make(5);
    __atomic_exchange(&plain, &next, &next, __ATOMIC_ACQ_REL);
    assert(plain.values[1] == 5 && next.values[1] == 3);
}
