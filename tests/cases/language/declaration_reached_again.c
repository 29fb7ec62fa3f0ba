// Reaching a declaration without an initialiser makes the value indeterminate.
// expect: sc=uninitialized-read rc11=uninitialized-read

int main(void) {
    int passes = 0;
again:;
    int values[1];
    if (passes++ > 0)
        return values[0];  // BUG
    values[0] = 0;
    goto again;
}
