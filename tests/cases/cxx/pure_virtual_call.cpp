// expect: sc=crash rc11=crash
// says: a pure virtual function is called
struct Base {
    virtual void flush() = 0;
    void close() { flush(); }  // BUG
    virtual ~Base() { close(); }
};

struct File : Base {
    void flush() override {}
};

int main() {
    File file;
}
