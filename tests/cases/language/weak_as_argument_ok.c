// Whether a compare-and-exchange is weak may be known only at run time.
// expect: sc=verified rc11=verified
// flags: --weak-cas-failures
#include <assert.h>

static int word;

static int replace(int expected, int desired, _Bool weak) {
    return __atomic_compare_exchange_n(&word, &expected, desired, weak, __ATOMIC_SEQ_CST,
                                       __ATOMIC_SEQ_CST);
}

int main(void) {
    assert(replace(0, 1, 0));
    while (!replace(1, 2, 1)) {
    }
    return 0;
}
