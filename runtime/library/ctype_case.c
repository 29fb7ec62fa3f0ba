/* The tables behind glibc's tolower and toupper macros, which it uses when optimising. They are
 * indexed from -128, and a negative char other than EOF stands for its unsigned value. */
#define SAME(c) ((c) < -1 ? (c) + 256 : (c))
#define LOWER(c) ((c) >= 'A' && (c) <= 'Z' ? (c) + 32 : SAME(c))
#define UPPER(c) ((c) >= 'a' && (c) <= 'z' ? (c) - 32 : SAME(c))

#define FOUR(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define SIXTEEN(f, c) FOUR(f, c), FOUR(f, (c) + 4), FOUR(f, (c) + 8), FOUR(f, (c) + 12)
#define ROW(f, c) SIXTEEN(f, c), SIXTEEN(f, (c) + 16), SIXTEEN(f, (c) + 32), SIXTEEN(f, (c) + 48)
#define TABLE(f) {ROW(f, -128), ROW(f, -64), ROW(f, 0), ROW(f, 64), ROW(f, 128), ROW(f, 192)}

static const int lower[] = TABLE(LOWER);
static const int upper[] = TABLE(UPPER);

const int* const* __ctype_tolower_loc(void) {
    static const int* const table = lower + 128;
    return &table;
}

const int* const* __ctype_toupper_loc(void) {
    static const int* const table = upper + 128;
    return &table;
}
