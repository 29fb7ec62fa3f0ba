/* The <math.h> functions that store through a pointer, in terms of those that are pure. */
#define SPLITTERS(type, suffix)                                                      \
    type trunc##suffix(type value);                                                  \
    type copysign##suffix(type magnitude, type sign);                                \
    type scalbn##suffix(type value, int exponent);                                   \
    int ilogb##suffix(type value);                                                   \
                                                                                     \
    type modf##suffix(type value, type* whole) {                                     \
        type truncated = trunc##suffix(value);                                       \
        *whole = truncated;                                                          \
        return copysign##suffix(truncated == value ? 0 : value - truncated, value);  \
    }                                                                                \
                                                                                     \
    type frexp##suffix(type value, int* exponent) {                                  \
        int power = value != 0 && value - value == 0 ? ilogb##suffix(value) + 1 : 0; \
        *exponent = power;                                                           \
        return scalbn##suffix(value, -power);                                        \
    }

SPLITTERS(float, f)
SPLITTERS(double, )
SPLITTERS(long double, l)
