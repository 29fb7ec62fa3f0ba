// A volatile struct is read even if its value is dropped.
// expect: sc=use-after-free rc11=use-after-free
#include <stdlib.h>

struct pair {
    int first, second;
};

int main(void) {
    struct pair* pair = malloc(sizeof *pair);
    free(pair);
    (void)*(volatile struct pair*)pair;  // BUG
    return 0;
}
