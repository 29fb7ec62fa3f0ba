// Scanning strings.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <stdio.h>
#include <string.h>

static void integers(void) {
    int a = 0, b = 0, c = 0;
    assert(sscanf(" 12,-0x1f 017", "%d,%i%i", &a, &b, &c) == 3 && a == 12 && b == -31 && c == 15);
    assert(sscanf("12345", "%2d%*1d%d%n", &a, &b, &c) == 2 && a == 12 && b == 45 && c == 5);
    assert(sscanf("7 % 8", "%d%% %d", &a, &b) == 2 && b == 8);
    unsigned char bytes[2] = {0, 9};
    unsigned long wide;
    assert(sscanf("1ff 77777777777777", "%hhx %lo", bytes, &wide) == 2);
    assert(bytes[0] == 255 && bytes[1] == 9 && wide == 077777777777777);
}

static void failures(void) {
    int a = 1, b = 2;
    assert(sscanf("", "%d", &a) == EOF && sscanf("  ", "%d", &a) == EOF && sscanf("", "x") == EOF);
    assert(sscanf("x", "%d", &a) == 0 && sscanf("-", "%d", &a) == 0 && a == 1);
    assert(sscanf("5", "%d %d", &a, &b) == 1 && sscanf("5;6", "%d,%d", &a, &b) == 1 && b == 2);
}

static void text(void) {
    char word[8], rest[8], letters[3] = "..";
    assert(sscanf("  hello world", "%3s%s%c", word, rest, letters) == 3);
    assert(!strcmp(word, "hel") && !strcmp(rest, "lo") && !strcmp(letters, " ."));
    assert(sscanf("a]c-d=e f", "%[]a-c-]%*[^=]=%[^\n]", word, rest) == 2);
    assert(!strcmp(word, "a]c-") && !strcmp(rest, "e f"));
    assert(sscanf("z", "%[a-y]", word) == 0);
}

int main(void) {
    integers();
    failures();
    text();
    float single;
    double twice;
    assert(sscanf("0.1 -2.5e1x", "%f %lf", &single, &twice) == 2 && single == 0.1f && twice == -25);
    assert(sscanf("1.2345", "%3lf", &twice) == 1 && twice == 1.2);
}
