#include "format.h"

void* malloc(size_t size);

/* No text that fits an int is longer. */
enum { UNLIMITED = 0x7fffffff };

static int print(char* buffer, size_t capacity, const char* format, __builtin_va_list arguments) {
    size_t length = __plait_format(buffer, capacity, format, arguments);
    buffer[__plait_select(length < capacity, length, capacity)] = 0;
    return (int)length;
}

/* glibc empties the buffer first, which shows if that is also an argument. */
int vsnprintf(char* buffer, size_t size, const char* format, __builtin_va_list arguments) {
    if (size == 0) {
        return __plait_format(NULL, 0, format, arguments);
    }
    *buffer = 0;
    return print(buffer, size - 1, format, arguments);
}

int vsprintf(char* buffer, const char* format, __builtin_va_list arguments) {
    return print(buffer, UNLIMITED, format, arguments);
}

int vasprintf(char** result, const char* format, __builtin_va_list arguments) {
    __builtin_va_list trial;
    __builtin_va_copy(trial, arguments);
    size_t size = __plait_format(NULL, 0, format, trial) + 1;
    __builtin_va_end(trial);
    char* buffer = malloc(size);
    if (!buffer) {
        return -1;
    }
    *result = buffer;
    return print(buffer, size - 1, format, arguments);
}

int snprintf(char* buffer, size_t size, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsnprintf(buffer, size, format, arguments));
}

int sprintf(char* buffer, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, print(buffer, UNLIMITED, format, arguments));
}

int asprintf(char** result, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vasprintf(result, format, arguments));
}
