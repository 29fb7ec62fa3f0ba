// Each class has the same members as a macro and as a function.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <ctype.h>
#include <string.h>

#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define DIGITS "0123456789"
#define MARKS "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

static int is_in(int c, const char* members) {
    return c > 0 && strchr(members, c) != NULL;
}

#define CLASS(test, is_member) assert(!test(c) == !(is_member) && !(test)(c) == !(is_member))

int main(void) {
    for (int c = -128; c < 256; c++) {
        CLASS(isupper, is_in(c, UPPER));
        CLASS(islower, is_in(c, LOWER));
        CLASS(isdigit, is_in(c, DIGITS));
        CLASS(isalpha, is_in(c, UPPER LOWER));
        CLASS(isalnum, is_in(c, UPPER LOWER DIGITS));
        CLASS(isxdigit, is_in(c, DIGITS "abcdefABCDEF"));
        CLASS(ispunct, is_in(c, MARKS));
        CLASS(isgraph, is_in(c, UPPER LOWER DIGITS MARKS));
        CLASS(isprint, is_in(c, UPPER LOWER DIGITS MARKS " "));
        CLASS(isspace, is_in(c, " \t\n\v\f\r"));
        CLASS(isblank, is_in(c, " \t"));
        CLASS(iscntrl, (c >= 0 && c < ' ') || c == 127);
    }
    for (int c = -1; c < 256; c++) {
        assert(tolower(c) == (isupper(c) ? c + 32 : c) && _tolower(c) == tolower(c));
        assert(toupper(c) == (islower(c) ? c - 32 : c) && _toupper(c) == toupper(c));
    }
}
