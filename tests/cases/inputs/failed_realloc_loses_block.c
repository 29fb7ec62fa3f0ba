// The old block outlives a realloc that fails.
// expect: sc=leak tso=leak rc11=leak
// flags: --allocation-failures 1 --leaks
#include <stdlib.h>

int main(void)
{
    char *block = malloc(8); // BUG
    if (block)
        block = realloc(block, 16);
    free(block);
}
