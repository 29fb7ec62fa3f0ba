/* <plait.h>, and the inputs of SV-COMP. */
#include "primitives.h"

long plait_choose(long low, long high) {
    if (low > high) {
        __plait_violation(PLAIT_CRASH, "plait_choose has no value: `low` is above `high`");
    }
    return (long)__plait_input(low, (unsigned long)high - low, PLAIT_SIGNED);
}

void plait_assume(int condition) {
    if (!condition) {
        __plait_assumption_failed();
    }
}

void __plait_reachable(const char* label) {
    __plait_pass_label(label);
}

#define HIGHEST(type) (~0UL >> (64 - 8 * sizeof(type)))

#define UNSIGNED(type, name)                                          \
    type __VERIFIER_nondet_##name(void) {                             \
        return (type)__plait_input(0, HIGHEST(type), PLAIT_UNSIGNED); \
    }

#define SIGNED(type, name)                                                             \
    type __VERIFIER_nondet_##name(void) {                                              \
        return (type)__plait_input(~(HIGHEST(type) / 2), HIGHEST(type), PLAIT_SIGNED); \
    }

SIGNED(signed char, char)
SIGNED(short, short)
SIGNED(int, int)
SIGNED(long, long)
SIGNED(long long, longlong)
SIGNED(long long, loff_t)
UNSIGNED(unsigned char, uchar)
UNSIGNED(unsigned char, u8)
UNSIGNED(unsigned short, ushort)
UNSIGNED(unsigned short, u16)
UNSIGNED(unsigned, uint)
UNSIGNED(unsigned, unsigned)
UNSIGNED(unsigned, u32)
UNSIGNED(unsigned long, ulong)
UNSIGNED(unsigned long, size_t)
UNSIGNED(unsigned long, sector_t)
UNSIGNED(unsigned long, pthread_t)
UNSIGNED(unsigned long long, ulonglong)
UNSIGNED(unsigned long long, u64)
UNSIGNED(void*, pointer)

_Bool __VERIFIER_nondet_bool(void) {
    return __plait_input(0, 1, PLAIT_UNSIGNED) != 0;
}

plait_word __VERIFIER_nondet_uint128(void) {
    plait_word high = __VERIFIER_nondet_ulong();
    return high << 64 | __VERIFIER_nondet_ulong();
}

__int128 __VERIFIER_nondet_int128(void) {
    return (__int128)__VERIFIER_nondet_uint128();
}

#define FLOATING(type, format)                                       \
    type __VERIFIER_nondet_##type(void) {                            \
        union {                                                      \
            unsigned long bits;                                      \
            type number;                                             \
        } input = {.bits = __plait_input(0, HIGHEST(type), format)}; \
        return input.number;                                         \
    }

FLOATING(float, PLAIT_BINARY32)
FLOATING(double, PLAIT_BINARY64)
