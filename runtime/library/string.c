/* Measuring, copying and comparing strings. */
#include "text.h"

void* malloc(size_t size);

size_t strlen(const char* text) {
    size_t length = 0;
    while (text[length]) {
        length++;
    }
    return length;
}

size_t strnlen(const char* text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length]) {
        length++;
    }
    return length;
}

char* stpcpy(char* target, const char* source) {
    while ((*target = *source++)) {
        target++;
    }
    return target;
}

char* strcpy(char* target, const char* source) {
    stpcpy(target, source);
    return target;
}

char* stpncpy(char* target, const char* source, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char byte = source[i];
        target[i] = byte;
        if (!byte) {
            __builtin_memset(target + i, 0, size - i);
            return target + i;
        }
    }
    return target + size;
}

char* strncpy(char* target, const char* source, size_t size) {
    stpncpy(target, source, size);
    return target;
}

/* Copies at most `limit` bytes, and then a terminator. */
static void copy_terminated(char* target, const char* source, size_t limit) {
    for (size_t i = 0; i < limit; i++) {
        char byte = source[i];
        target[i] = byte;
        if (!byte) {
            return;
        }
    }
    target[limit] = 0;
}

char* strcat(char* target, const char* source) {
    stpcpy(target + strlen(target), source);
    return target;
}

char* strncat(char* target, const char* source, size_t limit) {
    copy_terminated(target + strlen(target), source, limit);
    return target;
}

size_t strlcpy(char* target, const char* source, size_t size) {
    if (size > 0) {
        copy_terminated(target, source, size - 1);
    }
    return strlen(source);
}

size_t strlcat(char* target, const char* source, size_t size) {
    size_t length = strnlen(target, size);
    return length + strlcpy(target + length, source, size - length);
}

char* strndup(const char* text, size_t limit) {
    size_t length = strnlen(text, limit);
    char* copy = malloc(length + 1);
    if (!copy) {
        return NULL;
    }
    __builtin_memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

char* strdup(const char* text) {
    return strndup(text, ~0UL);
}

static int compare(const char* left, const char* right, size_t limit, _Bool ignore_case) {
    for (size_t i = 0; i < limit; i++) {
        int first = (unsigned char)left[i];
        int second = (unsigned char)right[i];
        int order = ignore_case ? lower_case(first) - lower_case(second) : first - second;
        if ((order != 0) | (first == 0)) {
            return order;
        }
    }
    return 0;
}

int strcmp(const char* left, const char* right) {
    return compare(left, right, ~0UL, 0);
}

int strncmp(const char* left, const char* right, size_t limit) {
    return compare(left, right, limit, 0);
}

int strcasecmp(const char* left, const char* right) {
    return compare(left, right, ~0UL, 1);
}

int strncasecmp(const char* left, const char* right, size_t limit) {
    return compare(left, right, limit, 1);
}

int strcoll(const char* left, const char* right) {
    return strcmp(left, right);
}
