// Formatted output. Numbers go through printf's conversions, as the standard defines them.
#include <ostream>
#include <type_traits>

#include "../native.h"
#include "console.hpp"
#include "model.hpp"

// In C++, native.h declares the runtime's side of the first two.
extern "C" {
int __plait_pure_plait_format_length(int conversion, int width, int precision,
                                     plait_word bits) noexcept;
char __plait_pure_plait_format_byte(int conversion, int width, int precision, plait_word bits,
                                    int index) noexcept;
void __plait_output_number(int conversion, int width, int precision, plait_word bits) noexcept;
}

namespace {

using std::ios_base;
using std::streamsize;

/// Runs `write(buffer, width)`, which says whether all went well, as a formatted output function.
/// It writes to the stream only what changes, since threads may share std::cout.
template <typename Write>
std::ostream& insert(std::ostream& stream, Write write) {
    if (const std::ostream::sentry ready{stream}) {
        bool is_written = true;
        try {
            const streamsize width = stream.width();
            if (width != 0) {
                stream.width(0);
            }
            is_written = write(*stream.rdbuf(), width);
        } catch (...) {
            stream._M_setstate(ios_base::badbit);
        }
        if (!is_written) {
            stream.setstate(ios_base::badbit);
        }
    }
    return stream;
}

bool put(std::streambuf& buffer, char byte) {
    return buffer.sputc(byte) != std::streambuf::traits_type::eof();
}

bool pad(std::ostream& stream, streamsize count) {
    for (streamsize done = 0; done < count; ++done) {
        if (!put(*stream.rdbuf(), stream.fill())) {
            return false;
        }
    }
    return true;
}

struct Number {
    int conversion;
    int precision;
    plait_word bits;

    int length() const { return __plait_pure_plait_format_length(conversion, 0, precision, bits); }
    char at(int index) const {
        return __plait_pure_plait_format_byte(conversion, 0, precision, bits, index);
    }

    /// The length of the sign or `0x`, after which `internal` pads.
    int prefix() const {
        if (at(0) == '-' || at(0) == '+') {
            return 1;
        }
        return length() > 1 && (at(1) == 'x' || at(1) == 'X') ? 2 : 0;
    }

    bool write(std::streambuf& buffer, int first, int last) const {
        for (int index = first; index < last; ++index) {
            if (!put(buffer, at(index))) {
                return false;
            }
        }
        return true;
    }
};

std::ostream& insert_number(std::ostream& stream, Number number) {
    return insert(stream, [&stream, number](std::streambuf& buffer, streamsize width) {
        const ios_base::fmtflags adjustment = stream.flags() & ios_base::adjustfield;
        // Without a branch on the number, printing it costs no execution.
        if ((width <= 0 || (stream.fill() == ' ' && adjustment != ios_base::internal)) &&
            plait::cxx::use_if_console(buffer)) {
            const int flags = adjustment == ios_base::left ? PLAIT_FLAG_LEFT : 0;
            __plait_output_number(number.conversion | flags, width <= 0 ? 0 : width,
                                  number.precision, number.bits);
            return true;
        }
        const int length = number.length();
        const int gap = adjustment == ios_base::left       ? length
                        : adjustment == ios_base::internal ? number.prefix()
                                                           : 0;
        return number.write(buffer, 0, gap) && (width <= 0 || pad(stream, width - length)) &&
               number.write(buffer, gap, length);
    });
}

bool has(ios_base::fmtflags flags, ios_base::fmtflags flag) {
    return (flags & flag) != 0;
}

int integer_conversion(ios_base::fmtflags flags, bool is_signed) {
    const int base_flag = has(flags, ios_base::showbase) ? PLAIT_FLAG_ALTERNATE : 0;
    switch (flags & ios_base::basefield) {
        case ios_base::oct: return 'o' | base_flag;
        case ios_base::hex: return (has(flags, ios_base::uppercase) ? 'X' : 'x') | base_flag;
        default:
            return !is_signed ? 'u' : has(flags, ios_base::showpos) ? 'd' | PLAIT_FLAG_PLUS : 'd';
    }
}

template <typename Real>
Number real_number(const std::ostream& stream, Real value) {
    const ios_base::fmtflags flags = stream.flags();
    const ios_base::fmtflags field = flags & ios_base::floatfield;
    const char* letters = field == ios_base::fixed        ? "ff"
                          : field == ios_base::scientific ? "eE"
                          : field == ios_base::floatfield ? "aA"
                                                          : "gG";
    union {
        plait_word bits;
        Real real;
    } both{0};
    both.real = value;
    return {letters[has(flags, ios_base::uppercase)] |
                has(flags, ios_base::showpos) * PLAIT_FLAG_PLUS |
                has(flags, ios_base::showpoint) * PLAIT_FLAG_ALTERNATE |
                std::is_same_v<Real, long double> * PLAIT_FLAG_LONG_DOUBLE,
            field == ios_base::floatfield ? -1 : static_cast<int>(stream.precision()), both.bits};
}

template <typename Value>
std::ostream& insert_value(std::ostream& stream, Value value) {
    if constexpr (std::is_same_v<Value, bool>) {
        return has(stream.flags(), ios_base::boolalpha) ? stream << (value ? "true" : "false")
                                                        : insert_value<long>(stream, value);
    } else if constexpr (std::is_pointer_v<Value>) {
        return insert_number(stream,
                             {'x' | PLAIT_FLAG_ALTERNATE, -1, reinterpret_cast<size_t>(value)});
    } else if constexpr (std::is_floating_point_v<Value>) {
        return insert_number(stream, real_number(stream, value));
    } else {
        return insert_number(stream, {integer_conversion(stream.flags(), std::is_signed_v<Value>),
                                      -1, static_cast<size_t>(value)});
    }
}

}  // namespace

#define DEFINE_INSERTION(type)                          \
    template <>                                         \
    template <>                                         \
    std::ostream& std::ostream::_M_insert(type value) { \
        return insert_value(*this, value);              \
    }

__PLAIT_INSERTED_TYPES(DEFINE_INSERTION)

template <>
std::ostream& std::__ostream_insert(ostream& stream, const char* text, streamsize size) {
    return insert(stream, [&stream, text, size](streambuf& buffer, streamsize width) {
        if (width <= 0) {
            return buffer.sputn(text, size) == size;
        }
        const bool is_left = (stream.flags() & ios_base::adjustfield) == ios_base::left;
        return (is_left || pad(stream, width - size)) && buffer.sputn(text, size) == size &&
               (!is_left || pad(stream, width - size));
    });
}
