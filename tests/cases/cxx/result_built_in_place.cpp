// A class with a destructor is built in the caller's memory, however small it is.
// expect: sc=verified
#include <cassert>

struct Cursor {
    int value;
    int *at;
    explicit Cursor(int first) : value(first), at(&value) {}
    ~Cursor() {}
};

static Cursor make() { return Cursor(1); }

int main() {
    Cursor cursor = make();
    assert(cursor.at == &cursor.value);
}
