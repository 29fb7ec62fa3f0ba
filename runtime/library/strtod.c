/* The text is packed into words, so that the C library's own parser can be a pure function. */
#include "native.h"
#include "parse.h"
#include "text.h"

/* The parser needs LOOKAHEAD bytes to see that a number has ended, as with "inf" and "infinity". */
enum { WORD_BYTES = 16, TEXT_BYTES = 3 * WORD_BYTES, LOOKAHEAD = 5 };

static _Bool may_be_in_number(char byte) {
    return is_digit(byte) | in_range(lower_case(byte), 'a', 'z') | is_one_of(byte, "+-.()_");
}

size_t __plait_parse_real(const char* text, size_t limit, int size, void* result) {
    plait_word first = 0;
    plait_word second = 0;
    plait_word third = 0;
    char byte;
    for (size_t i = 0; i < TEXT_BYTES && i < limit && may_be_in_number(byte = text[i]); i++) {
        plait_word placed = (plait_word)byte << (8 * (i % WORD_BYTES));
        first |= i / WORD_BYTES == 0 ? placed : 0;
        second |= i / WORD_BYTES == 1 ? placed : 0;
        third |= i / WORD_BYTES == 2 ? placed : 0;
    }
    size_t length = PLAIT_PURE(parse_real)(PLAIT_PARSED_LENGTH, size, first, second, third);
    if (length > TEXT_BYTES - LOOKAHEAD) {
        __plait_refusal("a floating-point number has more than 43 characters: shorten it");
    }
    if (PLAIT_PURE(parse_real)(PLAIT_PARSED_OUT_OF_RANGE, size, first, second, third)) {
        __plait_errno = PLAIT_ERANGE;
    }
    plait_word bits = PLAIT_PURE(parse_real)(PLAIT_PARSED_BITS, size, first, second, third);
    __builtin_memcpy(result, &bits, size);
    return length;
}

static void convert(const char* text, char** end, int size, void* result) {
    const char* start = skip_spaces(text);
    size_t length = __plait_parse_real(start, ~0UL, size, result);
    if (end) {
        *end = (char*)(length > 0 ? start + length : text);
    }
}

#define STRTO(name, type)                           \
    type name(const char* text, char** end) {       \
        type result;                                \
        convert(text, end, sizeof result, &result); \
        return result;                              \
    }

STRTO(strtof, float)
STRTO(strtod, double)
STRTO(strtold, long double)

double atof(const char* text) {
    return strtod(text, NULL);
}
