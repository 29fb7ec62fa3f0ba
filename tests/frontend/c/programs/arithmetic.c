// Integers of every width, real numbers, and the builtins on them.
#include <complex.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

#include "show.h"

#define CHECKED(op, type, a, b)                            \
    do {                                                   \
        type result;                                       \
        overflows = overflows * 3 + __builtin_##op##_overflow(a, b, &result) + result; \
    } while (0)
#define ALL_CHECKED(type, a, b) CHECKED(add, type, a, b); CHECKED(sub, type, a, b); CHECKED(mul, type, a, b)

static const long samples[] = {0, 1, -1, 2, 7, -128, 255, INT_MAX, INT_MIN, 1L << 32, LONG_MAX, LONG_MIN};
enum { count = sizeof samples / sizeof *samples };

static void integers(long a, long b) {
    unsigned __int128 overflows = 0;
    __int128 wide_a = (__int128)a * (1L << 62) * 4, wide_b = b;
    ALL_CHECKED(int, (int)a, (int)b);
    ALL_CHECKED(unsigned char, a, (unsigned)b);
    ALL_CHECKED(long, (unsigned long)a, (unsigned long)b);
    ALL_CHECKED(unsigned long, a, b);
    ALL_CHECKED(__int128, wide_a, wide_b);
    ALL_CHECKED(unsigned __int128, (unsigned __int128)wide_a, (unsigned __int128)wide_b);
    CHECKED(add, unsigned __int128, wide_a, wide_b);
    CHECKED(sub, long, (unsigned __int128)wide_a, wide_b);
    SHOW_WIDE(overflows);
    signed char narrow = a;
    narrow *= b, narrow >>= 1, narrow += 0.5;
    _BitInt(13) odd = a;
    unsigned _BitInt(70) large = a;
    odd = odd * (_BitInt(13))b >> 2;
    SHOW_WIDE(narrow + odd + large * large + (odd < 0) + (wide_a >> 70) + (wide_a < wide_b));
    if (b != 0 && b != -1) SHOW_WIDE(a / b + a % b + (unsigned long)a / b + wide_a / wide_b);
}

static void bits(long a) {
    printf("%d %d %d %d %d %x %lx %x %lx %x\n", __builtin_popcountl(a), __builtin_parity(a), __builtin_ffsl(a),
           __builtin_clrsb(a), __builtin_abs((short)a), __builtin_bswap16(a), __builtin_bswap64(a),
           __builtin_bitreverse8(a), __builtin_rotateleft64(a, a + 3), __builtin_rotateright32(a, a));
    if (__builtin_expect(a != 0, 1)) SHOW(__builtin_clzl(a) * 100 + __builtin_ctzll(a));
    _Bool flag = a;
    SHOW(flag++ + 2 * --flag * 0 + !a + ~a + -a);
}

static void reals(double x) {
    float single = x;
    long double extended = x;
    single++, extended /= 3;
    SHOW_REAL(single * 0.1f + extended);
    SHOW_REAL(-x + fabs(x) + sqrt(fabs(x)) + floorf(single) + ldexp(x, 3) + (__float128)x / 7);
    printf("%d %d %d %d %d %d %d\n", !x, x ? 1 : 2, x < 1, x >= x, !!isnan(x), !!signbit(x), fpclassify(x));
    if (isfinite(x) && fabs(x) < 100) SHOW((int)x + (unsigned char)fabs(x) + (_Bool)x + lround(x));
}

static void complex_numbers(double x) {
    static double complex start = 1 - 2 * I;
    double complex z = start * __builtin_complex(x, 2.0), parts = {x, 3};
    float complex narrow = -z / 2 + ~parts;
    double real = 2;
    z *= 3, z -= narrow, z += 1, real *= z;
    __imag__ parts = __real__(z + 1);
    SHOW_REAL(creal(z) + cimag(x - z) * 3 + cabsf(narrow) + cimag(parts) + real + (double)z);
    SHOW(!z + (z == start) * 2 + (z != x) * 4 + (z - z ? 8 : 16));
}

int main(void) {
    complex_numbers(0.5);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) integers(samples[i], samples[j]);
        bits(samples[i]);
        SHOW_REAL((float)samples[i] + (double)(unsigned long)samples[i]);
    }
    static const double values[] = {0.0, -0.0, 0.3, -2.5, 1e300, INFINITY};
    for (int i = 0; i < 6; i++) reals(values[i]);
    double (*function)(double) = cos;
    double nothing = NAN;
    SHOW(function(0) + (nothing != nothing) + (nothing == nothing) + isunordered(nothing, 1.0));
    SHOW(__builtin_constant_p(3) + __builtin_constant_p(nothing) + __builtin_types_compatible_p(int, int));
    return 0;
}
