// The mem and str functions.
// expect: sc=verified tso=verified rc11=verified
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define EQUAL(left, right) assert(strcmp(left, right) == 0)

static void bytes(void) {
    char text[8] = "abcdefg";
    void* (*move)(void*, const void*, size_t) = memmove;
    void* (*fill)(void*, int, size_t) = memset;
    void* (*copy)(void*, const void*, size_t) = memcpy;
    assert(move(text + 1, text, 3) == text + 1 && fill(text + 5, 'x', 1) == text + 5);
    assert(copy(text, "Z", 1) == text && mempcpy(text + 6, "!", 1) == text + 7);
    EQUAL(text, "Zabcex!");
    assert(memcmp("ab\x80z", "ab\x01z", 4) > 0 && memcmp("az", "ba", 2) < 0);
    assert(memcmp("ab", "ac", 1) == 0);
    assert(memchr(text, 'c', 8) == text + 3 && !memchr(text, 'c', 3));
    assert(memrchr(text, 'Z', 8) == text && !memrchr(text, 'q', 8));
    assert(memmem(text, 7, "x!", 2) == text + 5 && !memmem(text, 6, "x!", 2));
    assert(memccpy(text, "12:4", ':', 4) == text + 3 && !memccpy(text, "5", ':', 1));
    explicit_bzero(text + 4, 4);
    EQUAL(text, "52:c");
}

static void copies(void) {
    char text[12];
    assert(strlen("") == 0 && strlen("four") == 4 && strnlen("four", 2) == 2);
    assert(stpcpy(text, "ab") == text + 2);
    EQUAL(strncat(strcat(strcpy(text, "a"), "bc"), "defg", 2), "abcde");
    assert(stpncpy(text, "x", 4) == text + 1 && memcmp(text, "x\0\0\0e", 6) == 0);
    EQUAL(strncpy(text, "123456", 4), "1234e");
    char* whole = strdup("hello");
    char* part = strndup(whole, 2);
    EQUAL(whole, "hello");
    EQUAL(part, "he");
    free(whole);
    free(part);
}

static void comparisons(void) {
    assert(strcmp("a", "ab") < 0 && strcmp("\xff", "a") > 0 && strcoll("b", "a") > 0);
    assert(strncmp("abc", "abd", 2) == 0 && strncmp("abc", "abd", 9) < 0);
    assert(strcasecmp("aBc", "AbC") == 0 && strcasecmp("[", "A") < 0);
    assert(strncasecmp("ax", "AY", 1) == 0);
}

static void searches(void) {
    const char* text = "one two one";
    assert(strchr(text, 'n') == text + 1 && strchr(text, 0) == text + 11 && !strchr(text, 'z'));
    assert(strrchr(text, 'n') == text + 9 && strrchr(text, 0) == text + 11 && !strrchr(text, 'z'));
    assert(strchrnul(text, 'z') == text + 11);
    assert(strstr(text, "o o") == text + 6 && strstr(text, "") == text && !strstr(text, "ones"));
    assert(strspn(text, "neo") == 3 && strcspn(text, "wt") == 4 && strcspn(text, "") == 11);
    assert(strpbrk(text, "wt") == text + 4 && !strpbrk(text, "z"));
}

static void tokens(void) {
    char words[] = ",a,,bc";
    EQUAL(strtok(words, ","), "a");
    EQUAL(strtok(NULL, ","), "bc");
    assert(!strtok(NULL, ",") && !strtok(NULL, ","));
    char fields[] = "a,,b";
    char* rest = fields;
    EQUAL(strsep(&rest, ","), "a");
    EQUAL(strsep(&rest, ","), "");
    EQUAL(strsep(&rest, ","), "b");
    assert(!rest && !strsep(&rest, ","));
}

int main(void) {
    bytes();
    copies();
    comparisons();
    searches();
    tokens();
    EQUAL(strerror(ETIMEDOUT), "Connection timed out");
    EQUAL(strerror(EDEADLK), "Resource deadlock avoided");
}
