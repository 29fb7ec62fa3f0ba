// No value meets the assumption.
// expect: sc=incomplete
#include <plait.h>

int main(void)
{
    plait_assume(plait_choose(0, 9) > 9);
}
