// A member with no value may be returned, and still has none afterwards.
// expect: sc=uninitialized-read
#include <cassert>

struct Pair {
    int set, unset;
};

static Pair make() {
    Pair pair;
    pair.set = 1;
    return pair;
}

int main() {
    Pair pair = make();
    assert(pair.set == 1);
    assert(pair.unset == 0); // BUG
}
