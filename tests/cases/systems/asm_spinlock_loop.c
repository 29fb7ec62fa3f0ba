// A test-and-test-and-set lock that waits inside one statement, with its slow path out of line.
// expect: sc=verified tso=verified rc11=verified
#include "asm_threads.h"

static int lock, total;

static void* worker(void* unused) {
    int held = 1;
    __asm__ volatile(
        "1: xchg %[lock], %[held]; test %[held], %[held]; jnz 2f\n"
        ".subsection 1\n"
        "2: pause; cmpl $0, %[lock]; jnz 2b; jmp 1b\n"
        ".previous"
        : [lock] "+m"(lock), [held] "+q"(held) : : "memory");
    total++;
    __asm__ volatile("movl $0, %0" : "=m"(lock) : : "memory");
    return unused;
}

int main(void) {
    run_both(worker, worker);
    assert(total == 2);
}
