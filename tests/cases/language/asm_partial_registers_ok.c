// What an instruction leaves in the bits of a register that it does not name.
// expect: sc=verified rc11=verified
#include <assert.h>

int main(void) {
    unsigned char byte = 1;
    unsigned long wide = 0x1100000002;
    __asm__ volatile("xchgb %b0, %1" : "+q"(wide), "+m"(byte));
    assert(wide == 0x1100000001 && byte == 2);

    unsigned cell = 1;
    __asm__ volatile("lock; cmpxchgl %2, %1" : "+a"(wide), "+m"(cell) : "r"(7) : "cc");
    assert(wide == 0x1100000001 && cell == 7);
    __asm__ volatile("lock; cmpxchgl %2, %1" : "=a"(wide), "+m"(cell) : "r"(8), "a"(wide) : "cc");
    assert(wide == 7 && cell == 7);

    int is_zero = 0x100;
    __asm__ volatile("lock; subl $7, %1; sete %b0" : "+q"(is_zero), "+m"(cell) : : "cc");
    assert(is_zero == 0x101);
}
