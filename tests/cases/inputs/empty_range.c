// A range with no value is a mistake, and must not pass for an assumption.
// expect: sc=crash tso=crash rc11=crash
#include <plait.h>

int main(void)
{
    long size = plait_choose(0, 3);
    plait_choose(0, size - 1); // BUG
}
