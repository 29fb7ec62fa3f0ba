// A static local can be in the loader's table too.
// expect: sc=refused rc11=refused
#include <stdlib.h>

static void early(void) {
    abort();
}

int main(void) {
    static void (*entry)(void) __attribute__((section(".init_array"), used)) = early;
    return 0;
}
