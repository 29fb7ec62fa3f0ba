// In Intel's syntax the destination comes first.
// expect: sc=verified rc11=verified
// flags: -- -masm=intel
#include <assert.h>

int main(void) {
    int count = 5, amount = 2, old;
    __asm__ volatile("mov %0, %2; {addl %3, %0|add %0, %3}; lock xadd %1, %0"
                     : "=&r"(old), "+m"(count) : "r"(amount), "i"(1));
    assert(old == 5 && count == 8);
}
