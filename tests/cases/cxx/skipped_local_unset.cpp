// No run passes the declaration, and each pass of the loop has a new variable.
// expect: sc=uninitialized-read
template <class Number>
Number run() {
    for (int state = 0;; state++) {
        switch (state) {
            Number saved;
            case 0: saved = 1; break;
            default: return saved;  // BUG
        }
    }
}

int main() {
    return run<int>();
}
