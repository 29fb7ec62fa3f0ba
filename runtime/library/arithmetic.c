#include "primitives.h"

#define INTEGER_FUNCTIONS(type, absolute, divide)                                \
    type absolute(type value) {                                                  \
        type sign = value >> (8 * sizeof value - 1);                             \
        return (value ^ sign) - sign;                                            \
    }                                                                            \
    struct divide##_result {                                                     \
        type quotient;                                                           \
        type remainder;                                                          \
    };                                                                           \
    struct divide##_result divide(type dividend, type divisor) {                 \
        return (struct divide##_result){dividend / divisor, dividend % divisor}; \
    }

INTEGER_FUNCTIONS(int, abs, div)
INTEGER_FUNCTIONS(long, labs, ldiv)
INTEGER_FUNCTIONS(long long, llabs, lldiv)
INTEGER_FUNCTIONS(long, imaxabs, imaxdiv)

int ffs(int value) {
    return __builtin_ffs(value);
}

int ffsl(long value) {
    return __builtin_ffsl(value);
}

int ffsll(long long value) {
    return __builtin_ffsll(value);
}

#define BYTE_ORDER_FUNCTION(name, type, swap) \
    type name(type value) {                   \
        return swap(value);                   \
    }

BYTE_ORDER_FUNCTION(htons, unsigned short, __builtin_bswap16)
BYTE_ORDER_FUNCTION(ntohs, unsigned short, __builtin_bswap16)
BYTE_ORDER_FUNCTION(htonl, unsigned, __builtin_bswap32)
BYTE_ORDER_FUNCTION(ntohl, unsigned, __builtin_bswap32)
