/* Numbers from text, for the strto and scanf families. Neither function skips spaces. Both read at
 * most `limit` bytes, set errno on overflow, and return how many bytes made up the number. */
#pragma once

#include "model.h"

enum { PARSE_SIGNED = 1, PARSE_BINARY_PREFIX = 2 };

size_t __plait_parse_integer(const char* text, size_t limit, int base, int options,
                             unsigned long* result);
/* `result` is a float, double or long double, according to `size`. */
size_t __plait_parse_real(const char* text, size_t limit, int size, void* result);

/* As vsscanf. */
int __plait_scan(const char* start, const char* format, int options, __builtin_va_list arguments);
