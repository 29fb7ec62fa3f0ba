// quick_exit runs its own handlers and no others.
// expect: sc=assertion tso=assertion rc11=assertion
#include <assert.h>
#include <stdlib.h>

static void slow(void) { _Exit(0); }

static void quick(void) {
    assert(0); // BUG
}

int main(void) {
    at_quick_exit(quick);
    atexit(slow);
    quick_exit(0);
}
