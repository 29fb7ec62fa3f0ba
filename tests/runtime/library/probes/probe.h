/* What the probes share. Each macro prints an expression, its value, and the errno that it left. */
#pragma once

#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SHOW_AS(type, format, text, expression)                          \
    do {                                                                 \
        errno = 0;                                                       \
        type shown = (expression);                                       \
        int shown_errno = errno;                                         \
        printf("%s = " format ", errno %d\n", text, shown, shown_errno); \
    } while (0)

#define SHOW(...) SHOW_AS(long, "%ld", #__VA_ARGS__, (long)(__VA_ARGS__))
#define SHOW_REAL(...) SHOW_AS(long double, "%La", #__VA_ARGS__, (__VA_ARGS__))
#define SHOW_TEXT(...) SHOW_AS(const char*, "%s", #__VA_ARGS__, or_null((__VA_ARGS__)))

#define EACH(type, name, ...)                                                          \
    for (type name##s[] = {__VA_ARGS__}, *name##_at = name##s, name;                   \
         name##_at < name##s + sizeof name##s / sizeof name && (name = *name##_at, 1); \
         name##_at++)

/* A loop over some ints, which prints each. */
#define EACH_INT(name, ...) EACH(int, name, __VA_ARGS__) if (printf("%s: %d\n", #name, name))

typedef const char* text;

/* Deadlines that have passed, and that are invalid. */
#define EACH_DEADLINE(name)                                                                \
    EACH(struct timespec, name, {0, 0}, {0, 999999999}, {-1, 0}, {0, -1}, {0, 1000000000}) \
    if (printf("%s: %ld %ld\n", #name, name.tv_sec, name.tv_nsec))

#define EACH_DEADLINE_CLOCK(name) \
    EACH_INT(name, CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_BOOTTIME, -1)

static inline text or_null(text string) {
    return string ? string : "null";
}

/* So that the two streams and the descriptors keep their order. */
__attribute__((constructor)) static void unbuffer(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
}

static inline void end_probe(void) {
    puts("end of probe");
}
