// Numbers from text, and integer arithmetic.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#define PARSES(call, text, value, length, error, ...)        \
    do {                                                     \
        const char* start = text;                            \
        char* end;                                           \
        errno = 0;                                           \
        assert(call(start, &end, ##__VA_ARGS__) == (value)); \
        assert(end - start == (length) && errno == (error)); \
    } while (0)

static void integers(void) {
    PARSES(strtol, " \t-42x", -42, 5, 0, 10);
    PARSES(strtol, "+0x1fg", 31, 5, 0, 0);
    PARSES(strtol, "0xg", 0, 1, 0, 16);
    PARSES(strtol, "0178", 15, 3, 0, 0);
    PARSES(strtol, "Zz", 1295, 2, 0, 36);
    PARSES(strtol, " -", 0, 0, 0, 10);
    PARSES(strtol, "-9223372036854775808", LONG_MIN, 20, 0, 10);
    PARSES(strtol, "9223372036854775808", LONG_MAX, 19, ERANGE, 10);
    PARSES(strtoll, "-99999999999999999999", LLONG_MIN, 21, ERANGE, 10);
    PARSES(strtoul, "-1", ULONG_MAX, 2, 0, 10);
    PARSES(strtoumax, "18446744073709551616", UINTMAX_MAX, 20, ERANGE, 10);
    assert(strtol("1", NULL, 37) == 0 && errno == EINVAL);
    assert(atoi("  12 3") == 12 && atol("-7") == -7 && atoll("x") == 0);
}

static void reals(void) {
    PARSES(strtod, " -1.5e2,", -150.0, 7, 0);
    PARSES(strtod, "0.1e+", 0.1, 3, 0);
    PARSES(strtod, "0x1p-2", 0.25, 6, 0);
    PARSES(strtod, "3.14159265358979323846264338327950288", M_PI, 37, 0);
    PARSES(strtod, "1e999", HUGE_VAL, 5, ERANGE);
    PARSES(strtod, " x", 0.0, 0, 0);
    PARSES(strtof, "0.1", 0.1f, 3, 0);
    PARSES(strtold, "0.1", 0.1L, 3, 0);
    int exponent;
    double whole;
    assert(frexp(-12.0, &exponent) == -0.75 && exponent == 4);
    assert(frexpf(0, &exponent) == 0 && exponent == 0 && isinf(frexp(INFINITY, &exponent)));
    assert(modf(-2.25, &whole) == -0.25 && whole == -2);
    assert(modf(INFINITY, &whole) == 0 && signbit(modf(-2, &whole)));
    assert(atof("2.5") == 2.5);
}

int main(void) {
    integers();
    reals();
    assert(abs(-3) == 3 && abs(4) == 4 && labs(-LONG_MAX) == LONG_MAX && llabs(0) == 0);
    assert(div(-7, 2).quot == -3 && div(-7, 2).rem == -1);
    assert(ldiv(7, -2).quot == -3 && lldiv(7, -2).rem == 1);
    assert(ffs(0) == 0 && ffs(24) == 4);
}
