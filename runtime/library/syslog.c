/* The system log reads its arguments, and keeps nothing. */
#include "cancellation.h"
#include "format.h"

enum { ALL_PRIORITIES = 0xff, PRIORITY_MASK = 7 };

/* The key of a hidden cell with the priorities that are left out. */
static const plait_word muted;

void openlog(void) {}

void closelog(void) {}

int setlogmask(int mask) {
    int old = (int)__plait_cell_load((void*)&muted, PLAIT_UNFENCED) ^ ALL_PRIORITIES;
    if (mask != 0) {
        __plait_cell_store((void*)&muted, (unsigned)mask ^ ALL_PRIORITIES, PLAIT_UNFENCED);
    }
    return old;
}

/* The place of the next %m, which takes no argument, or else the end. */
static const char* find_error_conversion(const char* format) {
    while (*format && !(format[0] == '%' && format[1] == 'm')) {
        format += format[0] == '%' && format[1] == '%' ? 2 : 1;
    }
    return format;
}

void vsyslog(int priority, const char* format, __builtin_va_list arguments) {
    if (!(setlogmask(0) >> (priority & PRIORITY_MASK) & 1)) {
        return;
    }
    optional_cancellation_point();
    for (const char* end; *(end = find_error_conversion(format)); format = end + 2) {
        char part[end - format + 1];
        __builtin_memcpy(part, format, end - format);
        part[end - format] = 0;
        __plait_format(NULL, 0, part, arguments);
    }
    __plait_format(NULL, 0, format, arguments);
}

void syslog(int priority, const char* format, ...) {
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    vsyslog(priority, format, arguments);
    __builtin_va_end(arguments);
}
