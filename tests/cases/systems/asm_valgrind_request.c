// expect: sc=verified rc11=verified
// A request to Valgrind is marked by rotations, by two full turns in all, of a register that
// nothing has set. Without Valgrind it gives the default.

#include <assert.h>

#define MARK "rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"

int main(void) {
    volatile unsigned long request[6] = {0x1001};
    unsigned long answer;
    __asm__ volatile(MARK : "=d"(answer) : "a"(request), "0"(7UL) : "cc", "memory");
    assert(answer == 7);
    unsigned long kept = 0x123456789;
    __asm__ volatile(MARK : "+D"(kept) : : "cc");
    assert(kept == 0x123456789);
}
