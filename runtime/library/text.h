#pragma once

#include "primitives.h"

size_t strlen(const char* text);
size_t strnlen(const char* text, size_t limit);
int strncmp(const char* left, const char* right, size_t limit);

/* Tests for the "C" locale. They give 0 or 1 without a branch, and combine with `|`. */
static inline int in_range(int value, int first, int last) {
    return (unsigned)value - first <= (unsigned)last - first;
}

static inline int is_space(int byte) {
    return (byte == ' ') | in_range(byte, '\t', '\r');
}

static inline int is_digit(int byte) {
    return in_range(byte, '0', '9');
}

static inline int lower_case(int byte) {
    return byte + in_range(byte, 'A', 'Z') * ('a' - 'A');
}

static inline int is_one_of(char byte, const char* set) {
    int found = 0;
    for (char member; (member = *set); set++) {
        found |= member == byte;
    }
    return found;
}

static inline const char* skip_spaces(const char* text) {
    while (is_space(*text)) {
        text++;
    }
    return text;
}
