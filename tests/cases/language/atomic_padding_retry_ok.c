// A failed compare-and-swap hands back the object's padding, so the next one succeeds.
// expect: sc=verified rc11=verified
#include <string.h>

struct tagged {
    char tag;
    int value;
};

static struct tagged shared;

int main(void) {
    struct tagged expected = {0, 0}, desired = {1, 1};
    memset(&shared, 0xff, sizeof shared);
    while (!__atomic_compare_exchange(&shared, &expected, &desired, 0, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST)) {
    }
    return 0;
}
