// One value of the input is out of bounds.
// expect: sc=invalid-access tso=invalid-access rc11=invalid-access
unsigned __VERIFIER_nondet_uint(void);
static int slots[8];

int main(void)
{
    unsigned index = __VERIFIER_nondet_uint() - 123456;
    if (index <= 8)
        slots[index] = 1; // BUG
}
