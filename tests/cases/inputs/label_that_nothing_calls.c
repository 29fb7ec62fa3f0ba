// A label counts even in a function that is never called, and apart from its namesakes.
// expect: sc=incomplete
#include <plait.h>

void slow_path(void)
{
    plait_reachable("path");
}

int main(void)
{
    plait_reachable("path");
}
