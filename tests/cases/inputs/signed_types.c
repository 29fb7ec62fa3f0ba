// Each type has the values of its own width and sign.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <plait.h>
char __VERIFIER_nondet_char(void);
unsigned short __VERIFIER_nondet_ushort(void);
int __VERIFIER_nondet_int(void);

int main(void)
{
    long narrow = __VERIFIER_nondet_char(), half = __VERIFIER_nondet_ushort();
    long whole = __VERIFIER_nondet_int();
    assert(narrow >= -128 && narrow < 128 && half >= 0 && half < 65536);
    if (narrow == -128 && half == 65535 && whole == -2000000000)
        plait_reachable("all at once");
}
