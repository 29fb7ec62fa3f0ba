// Without its lock prefix, `bts` is a load and a store, so both threads can get the bit.
// expect: sc=assertion rc11=assertion
#include "asm_threads.h"

static unsigned bits[2];
static int won[2];

static void* worker(void* id) {
    __asm__ goto("btsl %1, %0; jc %l[lost]" : : "m"(bits), "r"(35) : "memory" : lost);
    won[(long)id] = 1;
lost:
    return NULL;
}

int main(void) {
    run_both(worker, worker);
    assert(bits[1] == 8);
    assert(won[0] + won[1] == 1);  // BUG
}
