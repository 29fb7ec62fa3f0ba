// The native half of the library models: numbers to text and back, as the C library does it.
#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

#include "runtime/bits.hpp"
#include "runtime/hooks.h"
#include "runtime/limits.hpp"
#include "runtime/native/output.hpp"

#pragma GCC visibility push(default)
#include "runtime/library/native.h"
extern "C" plait_native __plait_native_output_number, __plait_native_output_spaces;
#pragma GCC visibility pop

namespace plait::runtime {
namespace {

struct Number {
    int conversion;
    int width;
    int precision;
    Bits bits;

    char letter() const { return static_cast<char>(conversion & PLAIT_LETTER_MASK); }

    std::string format(std::string_view modifier) const {
        std::string text = "%";
        int flag = PLAIT_FLAG_LEFT;
        for (const char flag_letter : std::string_view(PLAIT_FLAG_LETTERS)) {
            if ((conversion & flag) != 0) {
                text += flag_letter;
            }
            flag *= 2;
        }
        return text.append("*.*").append(modifier) + letter();
    }

    template <class Value>
    int print_as(std::string_view modifier, std::string& buffer) const {
        Value value{};
        std::memcpy(static_cast<void*>(&value), &bits, sizeof value);
        return std::snprintf(buffer.data(), buffer.size() + 1, format(modifier).c_str(), width,
                             precision, value);
    }

    /// Fills `buffer` with the start of the text, and returns the length of the whole.
    int print(std::string& buffer) const {
        if (letter() == 'p') {
            return print_as<void*>("", buffer);
        }
        if (std::string_view("diouxX").find(letter()) != std::string_view::npos) {
            return print_as<long>("l", buffer);
        }
        return (conversion & PLAIT_FLAG_LONG_DOUBLE) != 0 ? print_as<long double>("L", buffer)
                                                          : print_as<double>("", buffer);
    }

    int length() const {
        std::string nothing;
        return print(nothing);
    }
};

/// No output is kept beyond the limit, so none is made.
std::string spaces(int count) {
    std::string text(std::clamp<int>(count, 0, limits::output_bytes), ' ');
    return text;
}

template <class Real>
Bits bits_of(Real value, std::size_t size) {
    Bits bits = 0;
    std::memcpy(&bits, &value, size);
    return bits;
}

Bits parse(const char* text, char** end, std::size_t size) {
    constexpr std::size_t x87_bytes = 10;
    switch (size) {
        case sizeof(float): return bits_of(std::strtof(text, end), size);
        case sizeof(double): return bits_of(std::strtod(text, end), size);
        default: return bits_of(std::strtold(text, end), x87_bytes);
    }
}

int as_int(const plait_value& value) {
    return static_cast<int>(value.bits);
}

}  // namespace
}  // namespace plait::runtime

using namespace plait::runtime;

int plait_format_length(int conversion, int width, int precision, Bits bits) {
    return Number{conversion, width, precision, bits}.length();
}

char plait_format_byte(int conversion, int width, int precision, Bits bits, int index) {
    std::string start(static_cast<std::size_t>(index) + 1, '\0');
    Number{conversion, width, precision, bits}.print(start);
    return start.back();
}

Bits plait_parse_real(int report, int size, Bits first, Bits second, Bits third) {
    const auto text = std::bit_cast<std::array<char, 4 * sizeof(Bits)>>(
        std::array<Bits, 4>{first, second, third, 0});
    char* end = nullptr;
    errno = 0;
    const Bits bits = parse(text.data(), &end, size);
    switch (report) {
        case PLAIT_PARSED_LENGTH: return end - text.data();
        case PLAIT_PARSED_OUT_OF_RANGE: return errno == ERANGE ? 1 : 0;
        default: return bits;
    }
}

char plait_error_byte(int error, int index) {
    const std::string_view text = std::strerror(error);
    return static_cast<std::size_t>(index) < text.size() ? text[index] : '\0';
}

unsigned long plait_hash(unsigned long number) {
    return mix(mix(0, number), number);
}

plait_value __plait_native_output_number(plait_site, unsigned, const plait_value* arguments) {
    const Number number{as_int(arguments[0]), as_int(arguments[1]), as_int(arguments[2]),
                        arguments[3].bits};
    std::string text = spaces(number.length());
    number.print(text);
    write_output(text);
    return {};
}

plait_value __plait_native_output_spaces(plait_site, unsigned, const plait_value* arguments) {
    write_output(spaces(as_int(arguments[0])));
    return {};
}
