/* The parts of a conversion that printf and scanf formats share. */
#pragma once

#include "text.h"

static inline const char* skip_digits(const char* format) {
    while (is_digit(*format)) {
        format++;
    }
    return format;
}

static inline int decimal_at(const char* format) {
    int number = 0;
    for (; is_digit(*format); format++) {
        number = 10 * number + *format - '0';
    }
    return number;
}

static inline const char* skip_modifier(const char* format) {
    while (is_one_of(*format, "hlLqjzt")) {
        format++;
    }
    return format;
}

/* The size of the integer that a length modifier, or its absence, asks for. */
static inline int size_of_modifier(const char* format) {
    if (format[0] == 'h') {
        return format[1] == 'h' ? sizeof(char) : sizeof(short);
    }
    return skip_modifier(format) == format ? sizeof(int) : sizeof(long);
}

static inline _Bool means_long_double(const char* format) {
    return is_one_of(format[0], "Lq") || (format[0] == 'l' && format[1] == 'l');
}
