#include "cancellation.h"
#include "format.h"
#include "stream.h"

/* glibc formats for standard error, which has no buffer, before it takes the lock. */
static int print(int descriptor, const char* format, __builtin_va_list arguments) {
    optional_cancellation_point();
    _Bool locks_first = STREAMS_HAVE_STATE && descriptor == STANDARD_OUTPUT;
    if (locks_first) {
        enter_stream(descriptor);
    }
    int length = __plait_format(NULL, TO_OUTPUT, format, arguments);
    if (!locks_first) {
        enter_stream(descriptor);
    }
    leave_stream(descriptor);
    return length;
}

int vprintf(const char* format, __builtin_va_list arguments) {
    return print(STANDARD_OUTPUT, format, arguments);
}

int vdprintf(int descriptor, const char* format, __builtin_va_list arguments) {
    optional_cancellation_point();
    require_output(descriptor);
    return __plait_format(NULL, TO_OUTPUT, format, arguments);
}

int vfprintf(const struct stream* stream, const char* format, __builtin_va_list arguments) {
    require_output(stream->descriptor);
    return print(stream->descriptor, format, arguments);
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
