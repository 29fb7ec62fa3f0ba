/* POSIX's getopt. It prints no complaints, and refuses where glibc's would reorder `argv`. */
#include "primitives.h"

char* optarg;
int optind = 1;
int opterr = 1;
int optopt = '?';

/* The next letter of a group such as -abc, or null between words. */
static char* group;
/* Every call copies it to `optopt`. */
static int last_bad_letter;

static _Bool is_option(const char* word) {
    return word[0] == '-' && word[1] != 0;
}

static const char* find_letter(const char* letters, char letter) {
    while (*letters && (*letters != letter || letter == ':')) {
        letters++;
    }
    return letters;
}

/* Moves `group` to the next word, unless the options have ended. */
static _Bool start_group(int count, char* const* words, _Bool may_reorder) {
    if (optind < count && is_option(words[optind])) {
        char* letters = words[optind] + 1;
        if (letters[0] == '-' && letters[1] == 0) {
            optind++;
            return 0;
        }
        group = letters;
        return 1;
    }
    for (int i = optind; may_reorder && i < count; i++) {
        if (is_option(words[i])) {
            __plait_refusal("getopt does not reorder arguments: put the options first");
        }
    }
    return 0;
}

static int next_option(int count, char* const* words, const char* letters, _Bool may_reorder) {
    if (*letters == '-') {
        __plait_refusal("getopt's leading - is not modelled: take the operands from optind");
    }
    if (*letters == '+') {
        letters++;
        may_reorder = 0;
    }
    optarg = NULL;
    optopt = last_bad_letter;
    if (optind == 0) {
        optind = 1;
        group = NULL;
    }
    if (!group && !start_group(count, words, may_reorder)) {
        return -1;
    }
    char letter = *group++;
    const char* known = find_letter(letters, letter);
    _Bool takes_value = *known && known[1] == ':';
    if (takes_value && *group) {
        optarg = group;
    }
    if (takes_value || !*group) {
        group = NULL;
        optind++;
    }
    if (!*known) {
        optopt = last_bad_letter = (unsigned char)letter;
        return '?';
    }
    if (takes_value && !optarg && known[2] != ':') {
        if (optind >= count) {
            optopt = last_bad_letter = (unsigned char)letter;
            return *letters == ':' ? ':' : '?';
        }
        optarg = words[optind++];
    }
    return letter;
}

int getopt(int count, char* const* words, const char* letters) {
    return next_option(count, words, letters, 1);
}

/* glibc's headers choose this one for strict POSIX programs. */
int __posix_getopt(int count, char* const* words, const char* letters) {
    return next_option(count, words, letters, 0);
}
