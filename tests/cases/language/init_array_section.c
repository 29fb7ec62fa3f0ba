// The loader would call `prepare`, so to leave it out would check another program.
// expect: sc=refused rc11=refused
#include <assert.h>

static int prepared;

static void prepare(void) {
    prepared = 1;
}

__attribute__((used, section(".init_array.00101"))) static void (*entry)(void) = prepare;

int main(void) {
    assert(!prepared);
    return 0;
}
