// The terminator does not fit.
// expect: sc=invalid-access tso=invalid-access rc11=invalid-access
#include <stdlib.h>
#include <string.h>

int main(void) {
    const char* name = "plait";
    strcpy(malloc(strlen(name)), name); // BUG
}
