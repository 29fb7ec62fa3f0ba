// Each row's size fits, but that of all rows wraps around to 0.
// expect: sc=crash rc11=crash

int main(void) {
    unsigned long length = 1UL << 32;
    char square[length][length];  // BUG
    return sizeof square;
}
