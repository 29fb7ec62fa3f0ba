/* Searching and splitting strings. */
#include "text.h"

char* strchr(const char* text, int byte) {
    for (;; text++) {
        char found = *text;
        if (found == (char)byte) {
            return (char*)text;
        }
        if (!found) {
            return NULL;
        }
    }
}

char* strchrnul(const char* text, int byte) {
    char* found = strchr(text, byte);
    return found ? found : (char*)text + strlen(text);
}

char* strrchr(const char* text, int byte) {
    unsigned long last = 0;
    for (;; text++) {
        char found = *text;
        last = __plait_select(found == (char)byte, (unsigned long)text, last);
        if (!found) {
            return (char*)last;
        }
    }
}

char* strstr(const char* text, const char* part) {
    size_t length = strlen(part);
    for (; strncmp(text, part, length) != 0; text++) {
        if (!*text) {
            return NULL;
        }
    }
    return (char*)text;
}

int strncasecmp(const char* left, const char* right, size_t limit);

char* strcasestr(const char* text, const char* part) {
    size_t length = strlen(part);
    for (; strncasecmp(text, part, length) != 0; text++) {
        if (!*text) {
            return NULL;
        }
    }
    return (char*)text;
}

static size_t span(const char* text, const char* set, _Bool members) {
    for (size_t length = 0;; length++) {
        char byte = text[length];
        if ((byte == 0) | (is_one_of(byte, set) != members)) {
            return length;
        }
    }
}

size_t strspn(const char* text, const char* accepted) {
    return span(text, accepted, 1);
}

size_t strcspn(const char* text, const char* rejected) {
    return span(text, rejected, 0);
}

char* strpbrk(const char* text, const char* accepted) {
    text += strcspn(text, accepted);
    return *text ? (char*)text : NULL;
}

char* strsep(char** rest, const char* delimiters) {
    char* token = *rest;
    if (token) {
        char* end = strpbrk(token, delimiters);
        if (end) {
            *end++ = 0;
        }
        *rest = end;
    }
    return token;
}

char* strtok_r(char* text, const char* delimiters, char** rest) {
    char* token = text ? text : *rest;
    token += strspn(token, delimiters);
    char* end = token + strcspn(token, delimiters);
    if (end == token) {
        *rest = end;
        return NULL;
    }
    if (*end) {
        *end++ = 0;
    }
    *rest = end;
    return token;
}

/* Not thread-safe: unordered calls race on `rest`, as they do in glibc. */
char* strtok(char* text, const char* delimiters) {
    static char* rest;
    return strtok_r(text, delimiters, &rest);
}
