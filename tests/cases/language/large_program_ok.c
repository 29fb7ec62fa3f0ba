// A program that is long enough to be compiled in parts, which call each other and share globals.
// expect: sc=verified
#include <assert.h>

static int total;

#define ADD total += (int)(half * 2);
#define FOUR_TIMES(work) work work work work
#define STAGE(name, next)                        \
    static void name(double half) {              \
        FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(ADD)))) \
        void (*volatile call)(double) = next;    \
        call(half);                              \
    }

static void check(double half) {
    assert(total == 6 * 256 && half == 0.5);
}

STAGE(sixth, check)
STAGE(fifth, sixth)
STAGE(fourth, fifth)
STAGE(third, fourth)
STAGE(second, third)
STAGE(first, second)

int main(void) {
    first(0.5);
}
