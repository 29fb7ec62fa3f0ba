// A loop as long as a wide input is beyond both provers.
// expect: sc=incomplete
// flags: --unroll 4
#include <assert.h>
#include <stdatomic.h>
unsigned __VERIFIER_nondet_uint(void);
static atomic_uint count;

int main(void)
{
    unsigned laps = __VERIFIER_nondet_uint();
    for (unsigned i = 0; i < laps; i++)
        count++;
    assert(count != 100000);
}
