/* getopt and getopt_long. They print no complaints, and refuse where glibc's would reorder `argv`.
 */
#include "text.h"

char* strchrnul(const char* text, int byte);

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

struct long_option {
    const char* name;
    int takes_value;
    int* flag;
    int value;
};

enum { NO_VALUE, REQUIRED_VALUE };

/* The option of this name, or else the only one that it is the start of. Options that mean the same
 * count as one. */
static const struct long_option* find_long_option(const struct long_option* options,
                                                  const char* name, size_t length) {
    const struct long_option* found = NULL;
    _Bool is_ambiguous = 0;
    for (; options->name; options++) {
        if (strncmp(options->name, name, length) != 0) {
            continue;
        }
        if (!options->name[length]) {
            return options;
        }
        found = found ? found : options;
        is_ambiguous |= found->takes_value != options->takes_value ||
                        found->flag != options->flag || found->value != options->value;
    }
    return is_ambiguous ? NULL : found;
}

static int next_long_option(int count, char* const* words, const char* letters,
                            const struct long_option* options, int* index) {
    char* name = words[optind++] + 2;
    char* end = strchrnul(name, '=');
    const struct long_option* option = find_long_option(options, name, end - name);
    group = NULL;
    if (!option || (*end && option->takes_value == NO_VALUE)) {
        optopt = last_bad_letter = option ? option->value : 0;
        return '?';
    }
    if (*end) {
        optarg = end + 1;
    } else if (option->takes_value == REQUIRED_VALUE) {
        if (optind >= count) {
            optopt = last_bad_letter = option->value;
            return *letters == ':' ? ':' : '?';
        }
        optarg = words[optind++];
    }
    if (index) {
        *index = (int)(option - options);
    }
    if (!option->flag) {
        return option->value;
    }
    *option->flag = option->value;
    return 0;
}

static int next_option(int count, char* const* words, const char* letters, _Bool may_reorder,
                       const struct long_option* options, int* index) {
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
    if (options && group == words[optind] + 1 && *group == '-') {
        return next_long_option(count, words, letters, options, index);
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
    return next_option(count, words, letters, 1, NULL, NULL);
}

int getopt_long(int count, char* const* words, const char* letters,
                const struct long_option* options, int* index) {
    return next_option(count, words, letters, 1, options, index);
}

/* glibc's headers choose this one for strict POSIX programs. */
int __posix_getopt(int count, char* const* words, const char* letters) {
    return next_option(count, words, letters, 0, NULL, NULL);
}
