// expect: sc=invalid-access rc11=invalid-access
// says: is a virtual destructor missing?
struct Base {
    int first;
};

struct Derived : Base {
    int second;
};

int main() {
    Base* base = new Derived;
    delete base;  // BUG
}
