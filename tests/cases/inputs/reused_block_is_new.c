// A block at an old address is undefined again.
// expect: sc=uninitialized-read tso=uninitialized-read rc11=uninitialized-read
// flags: --reuse-addresses
#include <stdint.h>
#include <stdlib.h>

int main(void)
{
    int *old = malloc(sizeof *old);
    uintptr_t address = (uintptr_t)old;
    *old = 0;
    free(old);
    int *fresh = malloc(sizeof *fresh);
    return (uintptr_t)fresh == address ? *fresh : 0; // BUG
}
