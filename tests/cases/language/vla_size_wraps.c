// The size in bytes of a variable-length array wraps around to 4.
// expect: sc=crash rc11=crash

int main(void) {
    const unsigned long rows = 3;
    unsigned long length = rows;
    int small[length][length];
    length = (1UL << 62) + 1;
    int huge[length];  // BUG
    huge[0] = small[0][0] = 0;
}
