// A small class comes back in registers, so its pointer is to the callee's object.
// expect: sc=use-after-free
struct Cursor {
    int value;
    int *at;
    explicit Cursor(int first) : value(first), at(&value) {}
};

static Cursor make() { return Cursor(1); }

int main() {
    Cursor cursor = make();
    return *cursor.at - 1; // BUG
}
