#include "probe.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <math.h>
#include <strings.h>

#define PARSE(show, call) \
    do {                  \
        char* end = NULL; \
        show(call);       \
        SHOW_TEXT(end);   \
    } while (0)

static void integer(text number) {
    puts(number);
    EACH_INT(base, 0, 2, 10, 16, 36, 1, 37, -1) {
        PARSE(SHOW, strtol(number, &end, base));
        PARSE(SHOW, strtoul(number, &end, base));
    }
    PARSE(SHOW, strtoll(number, &end, 0));
    PARSE(SHOW, strtoull(number, &end, 0));
    PARSE(SHOW, strtoimax(number, &end, 0));
    PARSE(SHOW, strtoumax(number, &end, 0));
    SHOW(atoi(number));
    SHOW(atol(number));
    SHOW(atoll(number));
}

static void real(text number) {
    puts(number);
    PARSE(SHOW_REAL, strtof(number, &end));
    PARSE(SHOW_REAL, strtod(number, &end));
    PARSE(SHOW_REAL, strtold(number, &end));
    SHOW_REAL(atof(number));
}

#define SPLIT(type, suffix)                         \
    do {                                            \
        int exponent;                               \
        type whole;                                 \
        SHOW_REAL(frexp##suffix(value, &exponent)); \
        SHOW(exponent);                             \
        SHOW_REAL(modf##suffix(value, &whole));     \
        SHOW_REAL(whole);                           \
        lgamma##suffix(value);                      \
        SHOW(signgam);                              \
    } while (0)

static void arithmetic(int value) {
    SHOW(abs(value));
    SHOW(labs(value));
    SHOW(llabs(value));
    SHOW(imaxabs(value));
    SHOW(div(value, -2).quot);
    SHOW(ldiv(value, 2).rem);
    SHOW(lldiv(value, 2).quot);
    SHOW(imaxdiv(value, -2).rem);
    SHOW(ffs(value));
    SHOW(ffsl(value * 4L));
    SHOW(ffsll(value * 8L));
    SHOW(htons(value));
    SHOW(ntohs(value));
    SHOW(htonl(value));
    SHOW(ntohl(value));
}

int main(void) {
    EACH(text, number, "", " -", "+ 1", "\t-12z", "0x", "0X1f", "089", "9223372036854775808",
         "-9223372036854775808", "-18446744073709551616") {
        integer(number);
    }
    EACH(text, number, "", " .", "-1.5e", "1e+3x", "0x.8p1", "0x", "infinit", "-INFINITY", "nan(1)",
         "1e39", "1e-320", "1e5000") {
        real(number);
    }
    EACH(double, value, 0.0, -0.0, -3.0, 2.75, -0.5, -1.5, -2.5, 1e-40, 1e-320, -INFINITY, NAN) {
        SPLIT(float, f);
        SPLIT(double, );
        SPLIT(long double, l);
    }
    EACH_INT(value, 0, -7, 0x12345678, INT_MIN) {
        arithmetic(value);
    }
    SHOW_REAL(lgamma(-0.5));
    end_probe();
}
