#include "cancellation.h"
#include "format.h"
#include "stream.h"

#define ERROR_TEXT \
    STAND_IN("Only the error numbers that plait's models return have their own text.")

int snprintf(char* buffer, size_t size, const char* format, ...);
_Noreturn void exit(int status);

ERROR_TEXT char* strerror(int error) {
    char* name = __plait_error_name(error);
    return name ? name : "Unknown error";
}

/* Linux leaves two numbers out. */
static _Bool is_error_number(int error) {
    return ((unsigned)error <= PLAIT_EHWPOISON) & (error != 41) & (error != 58);
}

/* GNU's version, which needs the buffer only for a number that it does not know. */
char* strerror_r(int error, char* buffer, size_t size) {
    if (is_error_number(error)) {
        return strerror(error);
    }
    snprintf(buffer, size, "Unknown error %d", error);
    return buffer;
}

int __xpg_strerror_r(int error, char* buffer, size_t size) {
    if (!is_error_number(error)) {
        snprintf(buffer, size, "Unknown error %d", error);
        return PLAIT_EINVAL;
    }
    return ERROR_IF((size_t)snprintf(buffer, size, "%s", strerror(error)) >= size, PLAIT_ERANGE);
}

/* No cancellation point, since the caller holds the stream's lock. */
static int print_part(const char* format, ...) {
    RETURN_WITH_ARGUMENTS(format, __plait_format(NULL, TO_OUTPUT, format, arguments));
}

void perror(const char* prefix) {
    optional_cancellation_point();
    enter_stream(STANDARD_ERROR);
    if (prefix && *prefix) {
        print_part("%s: ", prefix);
    }
    print_part("%s\n", strerror(__plait_errno));
    leave_stream(STANDARD_ERROR);
}

static void report(const char* format, __builtin_va_list arguments, _Bool with_errno) {
    optional_cancellation_point();
    enter_stream(STANDARD_ERROR);
    if (format) {
        __plait_format(NULL, TO_OUTPUT, format, arguments);
    }
    if (with_errno) {
        print_part(format ? ": %s" : "%s", strerror(__plait_errno));
    }
    print_part("\n");
    leave_stream(STANDARD_ERROR);
}

void vwarn(const char* format, __builtin_va_list arguments) {
    report(format, arguments, 1);
}

void vwarnx(const char* format, __builtin_va_list arguments) {
    report(format, arguments, 0);
}

_Noreturn void verr(int status, const char* format, __builtin_va_list arguments) {
    report(format, arguments, 1);
    exit(status);
}

_Noreturn void verrx(int status, const char* format, __builtin_va_list arguments) {
    report(format, arguments, 0);
    exit(status);
}

void error(int status, int number, const char* format, ...) {
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    enter_stream(STANDARD_ERROR);
    __plait_format(NULL, TO_OUTPUT, format, arguments);
    if (number != 0) {
        print_part(": %s", strerror(number));
    }
    print_part("\n");
    leave_stream(STANDARD_ERROR);
    __builtin_va_end(arguments);
    if (status != 0) {
        exit(status);
    }
}

STAND_IN("Every signal's description is \"Signal\".") char* strsignal(void) {
    return "Signal";
}

#define REPORT(format, with_errno)         \
    __builtin_va_list arguments;           \
    __builtin_va_start(arguments, format); \
    report(format, arguments, with_errno); \
    __builtin_va_end(arguments)

void warn(const char* format, ...) {
    REPORT(format, 1);
}

void warnx(const char* format, ...) {
    REPORT(format, 0);
}

_Noreturn void err(int status, const char* format, ...) {
    REPORT(format, 1);
    exit(status);
}

_Noreturn void errx(int status, const char* format, ...) {
    REPORT(format, 0);
    exit(status);
}
