#include "format.h"
#include "stream.h"

int vprintf(const char* format, __builtin_va_list arguments) {
    use_stream(STANDARD_OUTPUT);
    return __plait_format(NULL, TO_OUTPUT, format, arguments);
}

int vdprintf(int descriptor, const char* format, __builtin_va_list arguments) {
    require_output(descriptor);
    return __plait_format(NULL, TO_OUTPUT, format, arguments);
}

int vfprintf(const struct stream* stream, const char* format, __builtin_va_list arguments) {
    begin_output(stream);
    return __plait_format(NULL, TO_OUTPUT, format, arguments);
}

int printf(const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vprintf(format, arguments));
}

int dprintf(int descriptor, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vdprintf(descriptor, format, arguments));
}

int fprintf(const struct stream* stream, const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfprintf(stream, format, arguments));
}
