/* The "C" locale. The functions have no branches, and answer with their bit of the table that
 * glibc's macros use. */
#include "abi.h"
#include "text.h"

static int is_letter(int byte) {
    return in_range(lower_case(byte), 'a', 'z');
}

#define CLASS(name, bit, test) \
    int name(int byte) {       \
        return (test) * (bit); \
    }

CLASS(isupper, PLAIT_UPPER, in_range(byte, 'A', 'Z'))
CLASS(islower, PLAIT_LOWER, in_range(byte, 'a', 'z'))
CLASS(isdigit, PLAIT_DIGIT, is_digit(byte))
CLASS(isalpha, PLAIT_ALPHA, is_letter(byte))
CLASS(isalnum, PLAIT_ALNUM, is_letter(byte) | is_digit(byte))
CLASS(isxdigit, PLAIT_XDIGIT, is_digit(byte) | in_range(lower_case(byte), 'a', 'f'))
CLASS(isgraph, PLAIT_GRAPH, in_range(byte, '!', '~'))
CLASS(isprint, PLAIT_PRINT, in_range(byte, ' ', '~'))
CLASS(ispunct, PLAIT_PUNCT, in_range(byte, '!', '~') > (is_letter(byte) | is_digit(byte)))
CLASS(isspace, PLAIT_SPACE, is_space(byte))
CLASS(isblank, PLAIT_BLANK, (byte == ' ') | (byte == '\t'))
CLASS(iscntrl, PLAIT_CNTRL, in_range(byte, 0, 31) | (byte == 127))

int isascii(int byte) {
    return in_range(byte, 0, 127);
}

int toascii(int byte) {
    return byte & 127;
}

/* A negative char other than EOF stands for its unsigned value. */
static int unsigned_value(int byte) {
    return byte + in_range(byte, -128, -2) * 256;
}

int tolower(int byte) {
    return lower_case(unsigned_value(byte));
}

int toupper(int byte) {
    return unsigned_value(byte) - in_range(byte, 'a', 'z') * ('a' - 'A');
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
