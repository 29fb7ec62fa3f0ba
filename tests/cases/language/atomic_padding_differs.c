// A compare-and-swap compares padding too, so it fails here although the members are equal.
// expect: sc=assertion rc11=assertion
#include <assert.h>
#include <string.h>

struct tagged {
    char tag;
    int value;
};

static struct tagged shared;

int main(void) {
    struct tagged expected, desired = {1, 1};
    memset(&expected, 0xff, sizeof expected);
    expected.tag = 0;
    expected.value = 0;
    assert(__atomic_compare_exchange(&shared, &expected, &desired, 0, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST));
    return 0;
}
