// `bsf` of 0 leaves its output alone, which matters only if the program goes on to use it.
// expect: sc=uninitialized-read rc11=uninitialized-read
#include "asm_threads.h"

static _Atomic unsigned mask;

static void* set_bit(void* unused) {
    mask = 4;
    return unused;
}

static void* find_bit(void* unused) {
    unsigned position;
    _Bool is_empty;
    __asm__("bsf %2, %0" : "=r"(position), "=@ccz"(is_empty) : "r"(mask));
    assert(is_empty || position == 2);
    return (char*)unused + position;  // BUG
}

int main(void) {
    run_both(set_bit, find_bit);
}
