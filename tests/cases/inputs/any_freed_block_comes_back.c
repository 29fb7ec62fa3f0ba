// Not only the latest block is given out again.
// expect: sc=assertion tso=assertion rc11=assertion
// flags: --reuse-addresses
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

int main(void)
{
    uintptr_t old[3];
    for (int i = 0; i < 3; i++)
        old[i] = (uintptr_t)malloc(8);
    for (int i = 0; i < 3; i++)
        free((void *)old[i]);
    uintptr_t first = (uintptr_t)malloc(8), second = (uintptr_t)malloc(8);
    assert(first != old[1] || second != old[2]); // BUG
}
