// Formatting to strings, and what output calls return.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PRINTS(expected, ...)                                                    \
    do {                                                                         \
        char text[80];                                                           \
        assert(snprintf(text, sizeof text, __VA_ARGS__) == sizeof expected - 1); \
        assert(strcmp(text, expected) == 0);                                     \
        assert(printf(__VA_ARGS__) == sizeof expected - 1);                      \
    } while (0)

static void conversions(void) {
    PRINTS("100% -5 4294967295", "100%% %d %u", -5, -1);
    PRINTS("[   42|42   |00042|+42| 42|  007]", "[%5d|%-5d|%05d|%+d|% d|%5.3d]", 42, 42, 42, 42, 42,
           7);
    PRINTS("ff 0XFF 017 ", "%x %#X %#o %.0d", 255, 255, 15, 0);
    PRINTS("-1 255 -1 65535", "%hhd %hhu %hd %hu", 255, -1, 65535, -1);
    PRINTS("-9223372036854775808 18446744073709551615", "%lld %zu", LLONG_MIN, (size_t)-1);
    PRINTS("[  1|1  |1  |001|1]", "[%*d|%*d|%-*d|%.*d|%.*d]", 3, 1, -3, 1, -3, 1, 3, 1, -1, 1);
    PRINTS("[a|  b|c  ]", "[%c|%3c|%-3c]", 'a', 'b', 'c');
    PRINTS("[ab|  ab|ab  |a|  a|abc]", "[%s|%4s|%-4s|%.1s|%*.*s|%2s]", "ab", "ab", "ab", "ab", 3, 1,
           "ab", "abc");
    PRINTS("1.500000 -0.13 1e+10 2.5E+00 0.25", "%f %.2f %g %.1E %.2Lf", 1.5, -0.126, 1e10, 2.5,
           0.25L);
    PRINTS("(nil) 0x10", "%p %p", NULL, (void*)16);
}

static void buffers(void) {
    char text[8] = "*******";
    assert(snprintf(text, 4, "%d", 123456) == 6 && memcmp(text, "123\0***", 8) == 0);
    assert(snprintf(text, 1, "abc") == 3 && text[0] == 0);
    assert(snprintf(NULL, 0, "%s%5d", "ab", 1) == 7);
    char unterminated[2] = {'x', 'y'};
    assert(sprintf(text, "%.2s!", unterminated) == 3 && strcmp(text, "xy!") == 0);
    char* made;
    assert(asprintf(&made, "%s-%d", "id", 17) == 5 && strcmp(made, "id-17") == 0);
    free(made);
}

int main(void) {
    conversions();
    buffers();
    assert(puts("ab") >= 0 && fputs("ab", stderr) >= 0 && putchar(0x141) == 'A');
    assert(fputc('\n', stdout) == '\n' && fwrite("abcd", 2, 2, stdout) == 2);
    assert(fprintf(stderr, "%d\n", 10) == 3 && dprintf(STDOUT_FILENO, "%s", "a") == 1);
    assert(fflush(stdout) == 0 && write(fileno(stderr), "a\n", 2) == 2);
}
