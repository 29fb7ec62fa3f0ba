// Names resolve as the compiler and the linker resolve them.
// expect: sc=verified rc11=verified
#include <assert.h>

int table[];
extern int table[6];

int abs(int) __asm__("toupper");
static int puts(const char*) __attribute__((weakref("absent")));
int getuid(void) __attribute__((weak));
int nowhere(void) __attribute__((weak));

static int fills;

void* memset(void* target, int byte, unsigned long size) {
    fills++;
    return target;
}

int main(int count, char** words) {
    table[5] = 1;
    assert(abs('a') == 'A');
    assert(!puts && getuid && !nowhere);
    __builtin_memset(table, 0, count);
    assert(fills == 1);
}
