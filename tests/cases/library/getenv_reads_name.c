// getenv reads its argument, though the environment is empty.
// expect: sc=use-after-free rc11=use-after-free
#include <stdlib.h>
#include <string.h>

int main(void) {
    char* name = strdup("HOME");
    free(name);
    getenv(name); // BUG
}
