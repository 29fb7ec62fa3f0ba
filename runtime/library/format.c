/* The printf engine. Its state is in scalars, so that a literal format is parsed without a term,
 * and output never branches on a number. */
#include "format.h"

#include "conversion.h"
#include "native.h"

/* These ignore terms. */
void __plait_output_number(int conversion, int width, int precision, plait_word bits);
void __plait_output_spaces(int count);

/* Each `put` returns the length of the text so far. */
static size_t put(char* buffer, size_t capacity, size_t length, char byte) {
    if (capacity == TO_OUTPUT) {
        __plait_output(byte);
    } else if (length < capacity) {
        buffer[length] = byte;
    }
    return length + 1;
}

/* A negative count is none. */
static size_t put_spaces(char* buffer, size_t capacity, size_t length, int count) {
    if (capacity == TO_OUTPUT) {
        __plait_output_spaces(count);
    } else {
        for (int i = 0; i < count; i++) {
            put(buffer, capacity, length + i, ' ');
        }
    }
    return length + __plait_select(count > 0, count, 0);
}

static size_t put_number(char* buffer, size_t capacity, size_t length, int conversion, int width,
                         int precision, plait_word bits) {
    int size = PLAIT_PURE(format_length)(conversion, width, precision, bits);
    if (capacity == TO_OUTPUT) {
        __plait_output_number(conversion, width, precision, bits);
    } else if (capacity > 0) {
        for (int i = 0; i < size; i++) {
            put(buffer, capacity, length + i,
                PLAIT_PURE(format_byte)(conversion, width, precision, bits, i));
        }
    }
    return length + size;
}

static size_t put_string(char* buffer, size_t capacity, size_t length, const char* text,
                         size_t limit) {
    char byte;
    for (size_t i = 0; i < limit && (byte = text[i]); i++) {
        length = put(buffer, capacity, length, byte);
    }
    return length;
}

static plait_word take_integer(__builtin_va_list arguments, int size, _Bool is_signed) {
    if (size == sizeof(long)) {
        return __builtin_va_arg(arguments, unsigned long);
    }
    int unused_bits = 64 - 8 * size;
    unsigned long raised = (unsigned long)__builtin_va_arg(arguments, unsigned) << unused_bits;
    return is_signed ? (unsigned long)((long)raised >> unused_bits) : raised >> unused_bits;
}

static plait_word take_real(__builtin_va_list arguments, _Bool is_long) {
    union {
        plait_word bits;
        double plain;
        long double extended;
    } real = {0};
    if (is_long) {
        real.extended = __builtin_va_arg(arguments, long double);
    } else {
        real.plain = __builtin_va_arg(arguments, double);
    }
    return real.bits;
}

static int flag_of(char letter) {
    const char* letters = PLAIT_FLAG_LETTERS;
    for (int i = 0; letters[i]; i++) {
        if (letters[i] == letter) {
            return PLAIT_FLAG_LEFT << i;
        }
    }
    return 0;
}

static int take_count(const char* format, __builtin_va_list arguments) {
    return *format == '*' ? __builtin_va_arg(arguments, int) : decimal_at(format);
}

static const char* skip_count(const char* format) {
    return *format == '*' ? format + 1 : skip_digits(format);
}

/* A negative width pads on the right. */
static int signed_width(int flags, int width) {
    return flags & PLAIT_FLAG_LEFT ? (int)__plait_select(width > 0, -width, width) : width;
}

static const char* name_errno(void) {
    const char* name = __plait_error_name(__plait_errno);
    if (!name) {
        __plait_refusal(
            "%m is modelled only for the errors that plait's models give: use strerror");
    }
    return name;
}

int __plait_format(char* buffer, size_t capacity, const char* format, __builtin_va_list arguments) {
    size_t length = 0;
    for (char letter; (letter = *format); format++) {
        if (letter != '%') {
            length = put(buffer, capacity, length, letter);
            continue;
        }
        int flags = 0;
        /* The thousands flag does nothing in the "C" locale. */
        for (format++; flag_of(*format) || *format == '\''; format++) {
            flags |= flag_of(*format);
        }
        _Bool is_padded = skip_count(format) != format;
        int width = signed_width(flags, take_count(format, arguments));
        format = skip_count(format);
        int precision = -1;
        if (*format == '.') {
            precision = take_count(format + 1, arguments);
            format = skip_count(format + 1);
        }
        _Bool is_long_double = means_long_double(format);
        int size = size_of_modifier(format);
        format = skip_modifier(format);
        letter = *format;

        if (letter == '%') {
            length = put(buffer, capacity, length, letter);
        } else if (letter == 'c' && size == sizeof(int)) {
            length = put_spaces(buffer, capacity, length, width - 1);
            length = put(buffer, capacity, length, (char)__builtin_va_arg(arguments, int));
            length = put_spaces(buffer, capacity, length, -width - 1);
        } else if ((letter == 's' || (letter == 'm' && !(flags & PLAIT_FLAG_ALTERNATE))) &&
                   size == sizeof(int)) {
            const char* text =
                letter == 'm' ? name_errno() : __builtin_va_arg(arguments, const char*);
            size_t limit = __plait_select(precision < 0, ~0UL, precision);
            int shown = is_padded ? (int)strnlen(text, limit) : 0;
            length = put_spaces(buffer, capacity, length, width - shown);
            length = put_string(buffer, capacity, length, text, limit);
            length = put_spaces(buffer, capacity, length, -width - shown);
        } else if (is_one_of(letter, "diouxXp")) {
            plait_word bits = take_integer(arguments, letter == 'p' ? (int)sizeof(void*) : size,
                                           is_one_of(letter, "di"));
            length = put_number(buffer, capacity, length, letter | flags, width, precision, bits);
        } else if (is_one_of(letter, "aAeEfFgG")) {
            flags |= is_long_double * PLAIT_FLAG_LONG_DOUBLE;
            length = put_number(buffer, capacity, length, letter | flags, width, precision,
                                take_real(arguments, is_long_double));
        } else {
            __plait_refusal(
                "this printf conversion is not modelled: avoid %n, %#m, wide characters and "
                "numbered arguments");
        }
    }
    return (int)length;
}
