#include "probe.h"

#include <stdarg.h>

/* The names that the headers use for C89. */
int old_sscanf(const char*, const char*, ...) __asm__("sscanf");
int old_vsscanf(const char*, const char*, va_list) __asm__("vsscanf");

static char buffer[200];

#define FORMAT(...)                                         \
    do {                                                    \
        SHOW(snprintf(buffer, sizeof buffer, __VA_ARGS__)); \
        puts(buffer);                                       \
    } while (0)

#define WITH_LIST(call)         \
    do {                        \
        va_list list;           \
        va_start(list, format); \
        SHOW(call);             \
        va_end(list);           \
    } while (0)

static void print_each_way(text format, ...) {
    char* made;
    WITH_LIST(vprintf(format, list));
    WITH_LIST(vfprintf(stderr, format, list));
    WITH_LIST(vdprintf(1, format, list));
    WITH_LIST(vsprintf(buffer, format, list));
    WITH_LIST(vsnprintf(buffer, 3, format, list));
    puts(buffer);
    WITH_LIST(vasprintf(&made, format, list));
    puts(made);
}

static void printing(void) {
    FORMAT("%d|%+5d|%-5d|%05d|% d|%.3d|%.0d|%'d", INT_MIN, 1, 2, -3, 4, 5, 0, 1234567);
    FORMAT("%hhd|%hu|%lx|%#llo|%zu|%jd|%td|%#X", 200, -1, -1L, 8LL, 1UL, -2L, -3L, 255);
    FORMAT("%*d|%-*d|%.*d|%.*s", -4, 1, -4, 2, -1, 3, -1, "all");
    FORMAT("%c|%3c|%-3c|%5s|%-5s|%.2s|%%|%p|%p", 'a', 'b', 'c', "d", "e", "fgh", NULL, (void*)16);
    FORMAT("%f|%10.2e|%G|%a|%#.0f|%lf", 1.5, -1e100, 1e-5, 0.5, 2.0, 1 / 0.0);
    FORMAT("%Lf|%llf|%qg|%d", 1.5L, 2.5L, 3.5L, 4);
    EACH_INT(size, 0, 1, 3, 4) {
        strcpy(buffer, "------");
        SHOW(snprintf(buffer, size, "%d%s", 12, "x"));
        puts(buffer);
    }
    strcpy(buffer, "abc");
    SHOW(sprintf(buffer, "%s-x", buffer));
    puts(buffer);
    FORMAT("%s-x", buffer);
    char* made;
    SHOW(sprintf(buffer, "a%cb", 0));
    SHOW(asprintf(&made, "%s", ""));
    SHOW(printf(""));
    SHOW(fprintf(stdout, "%3s", "x"));
    SHOW(dprintf(2, "%d", 42));
    print_each_way("%s %ld", "text", 5L);
    errno = EBUSY;
    printf("%m|%-30m|%.6m|%d\n", 7);
}

static void scan_each_way(text format, ...) {
    WITH_LIST(vsscanf("12", format, list));
    WITH_LIST(old_vsscanf("x", format, list));
}

/* Every conversion stores into the same 16 bytes, and then tells how far it has read. */
static void scan(text input, text conversion) {
    char format[20];
    unsigned long stored[2] = {0, 0};
    int length = -1;
    sprintf(format, "%s%%n", conversion);
    int count = sscanf(input, format, stored, &length);
    printf("'%s' as '%s': %d, %d bytes, %lx %hx\n", input, conversion, count, length, stored[0],
           (short)stored[1]);
}

static void scanning(void) {
    EACH(text, input, "", " ", "-", " -12 3", "00x", "0x1F", "09", "4294967297", "a]-b c", "1.5p",
         "1e+2e", "2.5e1", ".", "-inf", "%7", "(nil)") {
        EACH(text, conversion, "%d", "%2d", "%hhi", "%lu", "%o", "%x", "%p", "%f", "%5lf", "%Lg",
             "%llf", "%s", "%2s", "%c", "%3c", "%[]a-]", "%[^ ]", "%[+-/-2]", "%%%d", "%*d%d",
             "a%c") {
            scan(input, conversion);
        }
    }
    int value;
    SHOW(old_sscanf("7", "%d", &value), value);
    scan_each_way("%d", &value);
    SHOW(value);
}

int main(void) {
    printing();
    scanning();
    end_probe();
}
