// Sizes are learned one at a time, so a wide input reaches a bound.
// expect: sc=incomplete
// flags: --unroll 2
#include <stdlib.h>
unsigned __VERIFIER_nondet_uint(void);

int main(void)
{
    free(malloc(__VERIFIER_nondet_uint()));
}
