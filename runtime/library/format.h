#pragma once

#include "model.h"

/* As a capacity: the text goes to the program's output. */
#define TO_OUTPUT (~0UL)

/* Writes at most `capacity` bytes and no terminator, and returns the length of the whole text. */
int __plait_format(char* buffer, size_t capacity, const char* format, __builtin_va_list arguments);

/* The text of an error number that a model returns, and else null. */
char* __plait_error_name(int error);

/* The body of a variadic function, given a call that uses `arguments`. */
#define RETURN_WITH_ARGUMENTS(last, call) \
    __builtin_va_list arguments;          \
    __builtin_va_start(arguments, last);  \
    int returned = call;                  \
    __builtin_va_end(arguments);          \
    return returned
