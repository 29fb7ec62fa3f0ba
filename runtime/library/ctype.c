/* The "C" locale. The functions have no branches; the table is for glibc's macros. */
#include "abi.h"
#include "text.h"

int isupper(int byte) {
    return in_range(byte, 'A', 'Z');
}

int islower(int byte) {
    return in_range(byte, 'a', 'z');
}

int isdigit(int byte) {
    return is_digit(byte);
}

int isalpha(int byte) {
    return in_range(lower_case(byte), 'a', 'z');
}

int isalnum(int byte) {
    return isalpha(byte) | is_digit(byte);
}

int isxdigit(int byte) {
    return is_digit(byte) | in_range(lower_case(byte), 'a', 'f');
}

int isgraph(int byte) {
    return in_range(byte, '!', '~');
}

int isprint(int byte) {
    return in_range(byte, ' ', '~');
}

int ispunct(int byte) {
    return isgraph(byte) > isalnum(byte);
}

int isspace(int byte) {
    return is_space(byte);
}

int isblank(int byte) {
    return (byte == ' ') | (byte == '\t');
}

int iscntrl(int byte) {
    return in_range(byte, 0, 31) | (byte == 127);
}

int isascii(int byte) {
    return in_range(byte, 0, 127);
}

int toascii(int byte) {
    return byte & 127;
}

int tolower(int byte) {
    return lower_case(byte);
}

int toupper(int byte) {
    return byte - islower(byte) * ('a' - 'A');
}

enum {
    VISIBLE = PLAIT_PRINT | PLAIT_GRAPH,
    MARK = VISIBLE | PLAIT_PUNCT,
    LETTER = VISIBLE | PLAIT_ALNUM | PLAIT_ALPHA,
    /* The table is indexed from -128, for plain chars and EOF. */
    ORIGIN = 128
};

#define FROM(first, last) [ORIGIN + (first)... ORIGIN + (last)]

static const unsigned short classes[ORIGIN + 256] = {
    FROM(0, 8) = PLAIT_CNTRL,
    FROM('\t', '\t') = PLAIT_CNTRL | PLAIT_SPACE | PLAIT_BLANK,
    FROM('\n', '\r') = PLAIT_CNTRL | PLAIT_SPACE,
    FROM(14, 31) = PLAIT_CNTRL,
    FROM(' ', ' ') = PLAIT_PRINT | PLAIT_SPACE | PLAIT_BLANK,
    FROM('!', '/') = MARK,
    FROM('0', '9') = VISIBLE | PLAIT_ALNUM | PLAIT_DIGIT | PLAIT_XDIGIT,
    FROM(':', '@') = MARK,
    FROM('A', 'F') = LETTER | PLAIT_UPPER | PLAIT_XDIGIT,
    FROM('G', 'Z') = LETTER | PLAIT_UPPER,
    FROM('[', '`') = MARK,
    FROM('a', 'f') = LETTER | PLAIT_LOWER | PLAIT_XDIGIT,
    FROM('g', 'z') = LETTER | PLAIT_LOWER,
    FROM('{', '~') = MARK,
    FROM(127, 127) = PLAIT_CNTRL,
};

const unsigned short* const* __ctype_b_loc(void) {
    static const unsigned short* const table = classes + ORIGIN;
    return &table;
}
