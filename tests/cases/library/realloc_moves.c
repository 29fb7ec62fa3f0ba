// The old pointer is dead after realloc.
// expect: sc=use-after-free tso=use-after-free rc11=use-after-free
#include <stdlib.h>

int main(void) {
    int* old = calloc(2, sizeof(int));
    int* grown = realloc(old, 3 * sizeof(int));
    return grown[0] + old[0]; // BUG
}
