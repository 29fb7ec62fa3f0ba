// With another entry, a label counts even where the compiler leaves its branch out.
// expect: sc=incomplete
// flags: --entry test
#include <plait.h>
#define CONTENDED 0

extern "C" void test(void)
{
    if (CONTENDED)
        plait_reachable("contended");
}
