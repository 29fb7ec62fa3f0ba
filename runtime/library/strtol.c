#include "parse.h"
#include "text.h"

enum { HIGHEST_BASE = 36 };

static char byte_at(const char* text, size_t limit, size_t index) {
    return index < limit ? text[index] : 0;
}

static unsigned digit_value(char byte) {
    int letter = lower_case(byte);
    return __plait_select(
        is_digit(byte), byte - '0',
        __plait_select(in_range(letter, 'a', 'z'), letter - 'a' + 10, HIGHEST_BASE));
}

static _Bool has_prefix(const char* text, size_t limit, char letter, unsigned base) {
    return byte_at(text, limit, 0) == '0' && lower_case(byte_at(text, limit, 1)) == letter &&
           digit_value(byte_at(text, limit, 2)) < base;
}

size_t __plait_parse_integer(const char* text, size_t limit, int base, int options,
                             unsigned long* result) {
    char sign = byte_at(text, limit, 0);
    _Bool is_negative = sign == '-';
    size_t start = is_negative | (sign == '+');
    if ((base == 0 || base == 16) && has_prefix(text + start, limit - start, 'x', 16)) {
        base = 16;
        start += 2;
    } else if ((base == 0 || base == 2) && (options & PARSE_BINARY_PREFIX) &&
               has_prefix(text + start, limit - start, 'b', 2)) {
        base = 2;
        start += 2;
    } else if (base == 0) {
        base = byte_at(text, limit, start) == '0' ? 8 : 10;
    }

    unsigned long highest = options & PARSE_SIGNED ? (~0UL >> 1) + is_negative : ~0UL;
    unsigned long magnitude = 0;
    _Bool overflows = 0;
    size_t count = 0;
    for (unsigned digit;
         (digit = digit_value(byte_at(text, limit, start + count))) < (unsigned)base; count++) {
        plait_word grown = (plait_word)magnitude * (unsigned)base + digit;
        overflows |= grown > highest;
        magnitude = (unsigned long)grown;
    }
    if (overflows) {
        __plait_errno = PLAIT_ERANGE;
        *result = highest;
    } else {
        *result = __plait_select(is_negative, -magnitude, magnitude);
    }
    return __plait_select(count > 0, start + count, 0);
}

static unsigned long convert(const char* text, char** end, int base, int options) {
    if (base == 1 || (unsigned)base > HIGHEST_BASE) {
        __plait_errno = PLAIT_EINVAL;
        return 0;
    }
    const char* start = skip_spaces(text);
    unsigned long result;
    size_t length = __plait_parse_integer(start, ~0UL, base, options, &result);
    if (end) {
        *end = (char*)(length > 0 ? start + length : text);
    }
    return result;
}

/* For C23, glibc's headers rename these to versions that accept 0b. */
#define STRTO(name, options)                                                \
    unsigned long name(const char* text, char** end, int base) {            \
        return convert(text, end, base, options);                           \
    }                                                                       \
    unsigned long __isoc23_##name(const char* text, char** end, int base) { \
        return convert(text, end, base, (options) | PARSE_BINARY_PREFIX);   \
    }

STRTO(strtol, PARSE_SIGNED)
STRTO(strtoll, PARSE_SIGNED)
STRTO(strtoimax, PARSE_SIGNED)
STRTO(strtoul, 0)
STRTO(strtoull, 0)
STRTO(strtoumax, 0)

long atol(const char* text) {
    return (long)convert(text, NULL, 10, PARSE_SIGNED);
}

long atoll(const char* text) {
    return atol(text);
}

int atoi(const char* text) {
    return (int)atol(text);
}
