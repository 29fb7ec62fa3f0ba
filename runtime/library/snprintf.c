#include "format.h"

void* malloc(size_t size);

/* No text that fits an int is longer. */
enum { UNLIMITED = 0x7fffffff };

int vsnprintf(char* buffer, size_t size, const char* format, __builtin_va_list arguments) {
    if (size == 0) {
        return __plait_format(NULL, 0, format, arguments);
    }
    size_t capacity = size - 1;
    size_t length = __plait_format(buffer, capacity, format, arguments);
    buffer[__plait_select(length < capacity, length, capacity)] = 0;
    return (int)length;
}

int vsprintf(char* buffer, const char* format, __builtin_va_list arguments) {
    return vsnprintf(buffer, UNLIMITED, format, arguments);
}

int vasprintf(char** result, const char* format, __builtin_va_list arguments) {
    __builtin_va_list trial;
    __builtin_va_copy(trial, arguments);
    size_t size = __plait_format(NULL, 0, format, trial) + 1;
    __builtin_va_end(trial);
    char* buffer = malloc(size);
    *result = buffer;
    return vsnprintf(buffer, size, format, arguments);
}

int snprintf(char* buffer, size_t size, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsnprintf(buffer, size, format, arguments));
}

int sprintf(char* buffer, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsnprintf(buffer, UNLIMITED, format, arguments));
}

int asprintf(char** result, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vasprintf(result, format, arguments));
}
