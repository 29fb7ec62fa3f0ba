/* Each `scan` returns how many bytes it matched, and stores nothing if `target` is null. */
#include "conversion.h"
#include "format.h"
#include "parse.h"

/* Of what printf writes for a null pointer. */
enum { NIL_LENGTH = 5 };

static void store_integer(void* target, int size, unsigned long value) {
    switch (size) {
        case sizeof(char): *(char*)target = (char)value; break;
        case sizeof(short): *(short*)target = (short)value; break;
        case sizeof(int): *(int*)target = (int)value; break;
        default: *(unsigned long*)target = value;
    }
}

static _Bool has_letter(const char* text, size_t length, char letter) {
    _Bool found = 0;
    for (size_t i = 0; i < length; i++) {
        found |= lower_case(text[i]) == letter;
    }
    return found;
}

/* Whether the byte after a number begins a longer one, which then did not come. A NaN with
 * a payload counts as well. */
static _Bool breaks_off(const char* text, size_t length, _Bool is_real) {
    int next = lower_case(text[length]);
    if (next == 'x') {
        return text[length - 1] == '0' && length == 1U + is_one_of(*text, "+-");
    }
    if (!is_real) {
        return 0;
    }
    if (has_letter(text, length, 'n')) {
        char last = (char)lower_case(text[length - 1]);
        return (last == 'f' && next == 'i') || (last == 'n' && next == '(') || last == ')';
    }
    char exponent = has_letter(text, length, 'x') ? 'p' : 'e';
    return next == exponent && !has_letter(text, length, exponent);
}

/* Versions of glibc differ on how much of such a text they take, and on whether it matches. */
static void require_whole_number(const char* text, size_t length, size_t limit, _Bool is_real) {
    if (length > 0 && length < limit && breaks_off(text, length, is_real)) {
        __plait_refusal(
            "scanf is not modelled for a number that breaks off, as in 0x or 1e: "
            "use strtol or strtod");
    }
}

static size_t scan_integer(const char* text, size_t limit, char letter, int options, int size,
                           void* target) {
    int base = letter == 'i' ? 0 : letter == 'o' ? 8 : is_one_of(letter, "du") ? 10 : 16;
    unsigned long value;
    size_t length = __plait_parse_integer(text, limit, base,
                                          options | is_one_of(letter, "di") * PARSE_SIGNED, &value);
    if (base == 0 || base == 16) {
        require_whole_number(text, length, limit, 0);
    }
    if (letter == 'p' && limit >= NIL_LENGTH && strncmp(text, "(nil)", NIL_LENGTH) == 0) {
        length = NIL_LENGTH;
    }
    if (target && length > 0) {
        store_integer(target, letter == 'p' ? (int)sizeof(void*) : size, value);
    }
    return length;
}

static size_t scan_real(const char* text, size_t limit, int size, void* target) {
    plait_word value;
    size_t length = __plait_parse_real(text, limit, size, &value);
    require_whole_number(text, length, limit, 1);
    if (target && length > 0) {
        __builtin_memcpy(target, &value, size);
    }
    return length;
}

/* `set` points at the opening bracket, and a closing one that comes first is a member. */
static const char* first_member(const char* set) {
    return set + 1 + (set[1] == '^');
}

static const char* end_of_set(const char* set) {
    const char* first = first_member(set);
    const char* end = first + (*first == ']');
    for (; *end != ']'; end++) {
        if (!*end) {
            __plait_refusal("a scanf set has no closing bracket: correct the format");
        }
    }
    return end;
}

static _Bool is_in_set(unsigned char byte, const char* set) {
    const unsigned char* member = (const unsigned char*)first_member(set);
    const unsigned char* end = (const unsigned char*)end_of_set(set);
    _Bool found = 0;
    for (; member < end; member++) {
        if (member + 2 < end && member[1] == '-' && member[0] <= member[2]) {
            found |= in_range(byte, member[0], member[2]);
            /* The end of one range can begin the next. */
            member++;
        } else {
            found |= byte == *member;
        }
    }
    return found != (set[1] == '^');
}

static size_t scan_bytes(const char* text, size_t limit, const char* conversion, char* target) {
    char letter = *conversion;
    size_t length = 0;
    for (; length < limit; length++) {
        char byte = text[length];
        _Bool fits = letter == '[' ? is_in_set(byte, conversion) : letter == 'c' || !is_space(byte);
        if ((byte == 0) | !fits) {
            break;
        }
        if (target) {
            target[length] = byte;
        }
    }
    if (target && letter != 'c' && length > 0) {
        target[length] = 0;
    }
    return length;
}

int __plait_scan(const char* start, const char* format, int options, __builtin_va_list arguments) {
    /* glibc looks for the end of the text first, however little of it the format takes. */
    (void)strlen(start);
    const char* text = start;
    int assigned = 0;
    for (; *format; format++) {
        if (is_space(*format)) {
            text = skip_spaces(text);
            continue;
        }
        if (*format != '%' || format[1] == '%') {
            if (*format == '%') {
                format++;
                text = skip_spaces(text);
            }
            if (*text != *format) {
                return *text || assigned > 0 ? assigned : PLAIT_EOF;
            }
            text++;
            continue;
        }

        _Bool assigns = format[1] != '*';
        format += assigns ? 1 : 2;
        int width = decimal_at(format);
        const char* modifier = skip_digits(format);
        int size = size_of_modifier(modifier);
        format = skip_modifier(modifier);
        char letter = *format;
        _Bool is_bytes = is_one_of(letter, "cs[") && format == modifier;
        _Bool is_real = is_one_of(letter, "aAeEfFgG");
        if (!is_bytes && !is_real && !is_one_of(letter, "diouxXpn")) {
            __plait_refusal(
                "this scanf conversion is not modelled: avoid %m, wide characters and numbered "
                "arguments");
        }
        void* target = assigns ? __builtin_va_arg(arguments, void*) : NULL;
        if (assigns && !target) {
            __plait_violation(PLAIT_INVALID_ACCESS, "scanf is given a null pointer to store to");
        }
        if (letter == 'n') {
            if (target) {
                store_integer(target, size, text - start);
            }
            continue;
        }
        if (!is_one_of(letter, "c[")) {
            text = skip_spaces(text);
        }
        if (!*text) {
            return assigned > 0 ? assigned : PLAIT_EOF;
        }

        size_t limit = width > 0 ? (size_t)width : letter == 'c' ? 1 : ~0UL;
        size_t length =
            is_bytes  ? scan_bytes(text, limit, format, target)
            : is_real ? scan_real(text, limit, means_long_double(modifier) ? 16 : size, target)
                      : scan_integer(text, limit, letter, options, size, target);
        if (length == 0) {
            break;
        }
        text += length;
        assigned += assigns;
        if (letter == '[') {
            format = end_of_set(format);
        }
    }
    return assigned;
}

/* glibc's headers rename these after the C standard in use. */
#define SSCANF(prefix, options)                                                              \
    int prefix##vsscanf(const char* text, const char* format, __builtin_va_list arguments) { \
        return __plait_scan(text, format, options, arguments);                               \
    }                                                                                        \
    int prefix##sscanf(const char* text, const char* format, ...) {                          \
        RETURN_WITH_ARGUMENTS(format, __plait_scan(text, format, options, arguments));       \
    }

SSCANF(, 0)
SSCANF(__isoc99_, 0)
SSCANF(__isoc23_, PARSE_BINARY_PREFIX)
