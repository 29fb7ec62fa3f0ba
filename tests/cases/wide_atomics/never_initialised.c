// expect: sc=uninitialized-read rc11=uninitialized-read
#include <stdatomic.h>
#include <stdlib.h>

struct triple {
    long a, b, c;
};

int main(void) {
    _Atomic struct triple* shared = malloc(sizeof *shared);
    struct triple expected = {0};
    return atomic_compare_exchange_strong(shared, &expected, expected);  // BUG
}
