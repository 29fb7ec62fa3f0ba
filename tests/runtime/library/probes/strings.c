#include "probe.h"

#include <ctype.h>
#include <strings.h>

static int sign(int order) {
    return (order > 0) - (order < 0);
}

static void pair(text left, text right) {
    printf("'%s' and '%s'\n", left, right);
    SHOW(sign(strcmp(left, right)));
    SHOW(sign(strcoll(left, right)));
    SHOW(sign(strcasecmp(left, right)));
    SHOW(sign(strncmp(left, right, 1)));
    SHOW(sign(strncasecmp(left, right, 2)));
    SHOW(strspn(left, right));
    SHOW(strcspn(left, right));
    SHOW_TEXT(strstr(left, right));
    SHOW_TEXT(strpbrk(left, right));
    SHOW_TEXT(strchr(left, *right));
    SHOW_TEXT(strrchr(left, *right));
    SHOW_TEXT(strchrnul(left, *right));
    char buffer[16];
    SHOW(stpcpy(buffer, left) - buffer);
    SHOW_TEXT(strcat(buffer, right));
    SHOW_TEXT(strncat(strcpy(buffer, left), right, 2));
}

static void split(text whole) {
    SHOW(strlen(whole));
    SHOW(strnlen(whole, 2));
    SHOW_TEXT(strndup(whole, 2));
    char* separated = strdup(whole);
    char* rest;
    for (int i = 0; i < 4; i++) {
        SHOW_TEXT(strsep(&separated, ",;"));
        SHOW_TEXT(strtok(i == 0 ? strdup(whole) : NULL, ",;"));
        SHOW_TEXT(strtok_r(i == 0 ? strdup(whole) : NULL, ",;", &rest));
        SHOW_TEXT(rest);
    }
}

static void characters(void) {
    int (*functions[])(int) = {isalnum, isalpha, isascii, isblank, iscntrl, isdigit,
                               isgraph, islower, isprint, ispunct, isspace, isupper,
                               toascii, tolower, toupper, isxdigit};
    for (int byte = -128; byte < 256; byte++) {
        printf("%d: %d %d %d", byte, (*__ctype_b_loc())[byte], (*__ctype_tolower_loc())[byte],
               (*__ctype_toupper_loc())[byte]);
        for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
            printf(" %d", functions[i](byte));
        }
        puts("");
    }
}

static int compare(const void* left, const void* right) {
    return *(const char*)left - *(const char*)right;
}

static int compare_in_direction(const void* left, const void* right, void* direction) {
    return *(int*)direction * compare(left, right);
}

static void sorting(text letters) {
    char* copy = strdup(letters);
    size_t count = strlen(copy);
    SHOW_TEXT(qsort_r(copy, count, 1, compare_in_direction, &(int){-1}), copy);
    SHOW_TEXT(qsort(copy, count, 1, compare), copy);
    EACH(char, key, ' ', 'a', 'o', 'z', '~') {
        SHOW_TEXT(bsearch(&key, copy, count, 1, compare));
    }
}

int main(void) {
    EACH(text, left, "", "aBa", "ab\377") {
        EACH(text, right, "", "a", "Ba", "ABA", "\377") {
            pair(left, right);
        }
    }
    EACH(text, whole, "", ",", "a", ",a;;bc,") {
        split(whole);
    }
    characters();
    EACH(text, letters, "", "a", "thequickbrownfoxjumpsover") {
        sorting(letters);
    }
    end_probe();
}
