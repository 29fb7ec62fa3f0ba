// Options alone, in groups, with values, unknown and cut short.
// expect: sc=verified tso=verified rc11=verified
#include <assert.h>
#include <string.h>
#include <unistd.h>

int main(void) {
    char* words[] = {"test", "-ab", "-n4", "-xn", "8", "-o", "--", "-a", NULL};
    const char* letters = ":abn:o::";
    assert(getopt(8, words, letters) == 'a' && optind == 1);
    assert(getopt(8, words, letters) == 'b' && optind == 2);
    assert(getopt(8, words, letters) == 'n' && strcmp(optarg, "4") == 0);
    assert(getopt(8, words, letters) == '?' && optopt == 'x');
    assert(getopt(8, words, letters) == 'n' && optarg == words[4]);
    assert(getopt(8, words, letters) == 'o' && !optarg);
    assert(getopt(8, words, letters) == -1 && optind == 7);

    char* cut_short[] = {"test", "-n", NULL};
    optind = 0;
    assert(getopt(2, cut_short, letters) == ':' && optopt == 'n');
    char* operand[] = {"test", "file", NULL};
    optind = 1;
    assert(getopt(2, operand, letters) == -1 && optind == 1);
}
