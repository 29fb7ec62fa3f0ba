// The input functions that libstdc++ compiles. Numbers go through strtoull and strtod.
#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <istream>
#include <limits>
#include <string>
#include <type_traits>

namespace {

using std::ios_base;
using std::streamsize;

constexpr int end_of_file = std::istream::traits_type::eof();
constexpr streamsize unlimited = std::numeric_limits<streamsize>::max();

/// Takes characters from a stream, and notes what becomes of its state.
class Reader {
public:
    explicit Reader(std::streambuf& buffer) : buffer_(buffer) {}

    int peek() {
        const int next = buffer_.sgetc();
        state_ |= next == end_of_file ? ios_base::eofbit : ios_base::goodbit;
        return next;
    }

    /// Passes at most `limit` characters to `keep` while `accepts` them, and returns how many.
    template <typename Accepts, typename Keep>
    streamsize take(streamsize limit, Accepts accepts, Keep keep) {
        streamsize count = 0;
        for (int next = 0; count < limit && (next = peek()) != end_of_file && accepts(next);
             ++count) {
            keep(static_cast<char>(buffer_.sbumpc()));
        }
        return count;
    }

    bool skip(int wanted) {
        return take(1, [wanted](int next) { return next == wanted; }, [](char) {}) != 0;
    }

    void fail_unless(bool condition) {
        state_ |= condition ? ios_base::goodbit : ios_base::failbit;
    }
    ios_base::iostate state() const { return state_; }

private:
    std::streambuf& buffer_;
    ios_base::iostate state_ = ios_base::goodbit;
};

enum class Spaces { skipped, kept };

template <typename Read>
std::istream& extract(std::istream& stream, Spaces spaces, Read read) {
    if (const std::istream::sentry ready{stream, spaces == Spaces::kept}) {
        Reader reader(*stream.rdbuf());
        try {
            read(reader);
        } catch (...) {
            stream._M_setstate(ios_base::badbit);
        }
        stream.setstate(reader.state());
    }
    return stream;
}

bool is_in_word(int next) {
    return std::isspace(next) == 0;
}

auto other_than(int delimiter) {
    return [delimiter](int next) { return next != delimiter; };
}

auto appending_to(std::string& text) {
    return [&text](char next) { text += next; };
}

streamsize take_digits(Reader& reader, int base, std::string& text) {
    const auto is_digit = [base](int next) {
        return base == 16 ? std::isxdigit(next) != 0 : next >= '0' && next < '0' + base;
    };
    return reader.take(unlimited, is_digit, appending_to(text));
}

bool take_minus(Reader& reader) {
    return !reader.skip('+') && reader.skip('-');
}

template <typename Integer>
void read_integer(Reader& reader, ios_base::fmtflags field, Integer& value) {
    using Limits = std::numeric_limits<Integer>;
    const bool is_negative = take_minus(reader);
    int base = field == ios_base::hex ? 16 : field == ios_base::oct ? 8 : 10;
    std::string digits;
    if ((field == 0 || base == 16) && reader.skip('0')) {
        const bool has_x = reader.skip('x') || reader.skip('X');
        base = has_x || base == 16 ? 16 : 8;
        digits = has_x ? "" : "0";
    }
    take_digits(reader, base, digits);
    errno = 0;
    const unsigned long long size = std::strtoull(digits.c_str(), nullptr, base);
    const bool reaches_min = is_negative && Limits::is_signed;
    const bool fits =
        errno == 0 && size <= static_cast<unsigned long long>(Limits::max()) + reaches_min;
    value = fits ? (is_negative ? -size : size) : reaches_min ? Limits::min() : Limits::max();
    reader.fail_unless(fits && !digits.empty());
}

template <typename Real>
void read_real(Reader& reader, Real& value) {
    std::string text = take_minus(reader) ? "-" : "";
    streamsize digits = take_digits(reader, 10, text);
    if (reader.skip('.')) {
        digits += take_digits(reader, 10, text += '.');
    }
    if (digits != 0 && (reader.skip('e') || reader.skip('E'))) {
        digits = take_digits(reader, 10, text += take_minus(reader) ? "e-" : "e");
    }
    if (digits == 0) {
        value = 0;
    } else if constexpr (std::is_same_v<Real, float>) {
        value = std::strtof(text.c_str(), nullptr);
    } else if constexpr (std::is_same_v<Real, double>) {
        value = std::strtod(text.c_str(), nullptr);
    } else {
        value = std::strtold(text.c_str(), nullptr);
    }
    constexpr Real largest = std::numeric_limits<Real>::max();
    reader.fail_unless(digits != 0 && value <= largest && value >= -largest);
    value = value > largest ? largest : value < -largest ? -largest : value;
}

void read_truth(Reader& reader, ios_base::fmtflags flags, bool& value) {
    if ((flags & ios_base::boolalpha) == 0) {
        long number = 0;
        read_integer(reader, flags & ios_base::basefield, number);
        value = number != 0;
        reader.fail_unless(number == 0 || number == 1);
        return;
    }
    const bool is_true = reader.peek() == 't';
    const char* rest = is_true ? "true" : "false";
    while (*rest != 0 && reader.skip(*rest)) {
        ++rest;
    }
    value = is_true && *rest == 0;
    reader.fail_unless(*rest == 0);
}

template <typename Value>
std::istream& extract_value(std::istream& stream, Value& value) {
    return extract(stream, Spaces::skipped, [&](Reader& reader) {
        if constexpr (std::is_same_v<Value, bool>) {
            read_truth(reader, stream.flags(), value);
        } else if constexpr (std::is_floating_point_v<Value>) {
            read_real(reader, value);
        } else {
            read_integer(reader, stream.flags() & ios_base::basefield, value);
        }
    });
}

}  // namespace

namespace std {

#define DEFINE_EXTRACTION(type)                 \
    template <>                                 \
    template <>                                 \
    istream& istream::_M_extract(type& value) { \
        return extract_value(*this, value);     \
    }

__PLAIT_EXTRACTED_TYPES(DEFINE_EXTRACTION)

template <>
istream& istream::operator>>(short& value) {
    return extract_value(*this, value);
}

template <>
istream& istream::operator>>(int& value) {
    return extract_value(*this, value);
}

template <>
istream& operator>>(istream& stream, string& word) {
    return extract(stream, Spaces::skipped, [&](Reader& reader) {
        const streamsize width = stream.width(0);
        word.clear();
        reader.fail_unless(
            reader.take(width > 0 ? width : unlimited, is_in_word, appending_to(word)) != 0);
    });
}

void __istream_extract(istream& stream, char* word, streamsize room) {
    extract(stream, Spaces::skipped, [&](Reader& reader) {
        const streamsize width = stream.width(0);
        const streamsize limit = (width > 0 && width < room ? width : room) - 1;
        reader.fail_unless(reader.take(limit, is_in_word, [&](char next) { *word++ = next; }) != 0);
        *word = 0;
    });
}

template <>
istream& getline(istream& stream, string& line, char delimiter) {
    return extract(stream, Spaces::kept, [&](Reader& reader) {
        const int end = static_cast<unsigned char>(delimiter);
        line.clear();
        reader.take(unlimited, other_than(end), appending_to(line));
        reader.fail_unless(reader.skip(end) || !line.empty());
    });
}

template <>
istream& istream::getline(char* line, streamsize room, char delimiter) {
    _M_gcount = 0;
    if (room > 0) {
        *line = 0;
    }
    return extract(*this, Spaces::kept, [&](Reader& reader) {
        const int end = static_cast<unsigned char>(delimiter);
        _M_gcount = reader.take(room - 1, other_than(end), [&](char next) {
            *line++ = next;
            *line = 0;
        });
        const bool is_ended = reader.skip(end);
        _M_gcount += is_ended;
        reader.fail_unless(is_ended || (_M_gcount != 0 && reader.peek() == end_of_file));
    });
}

template <>
istream& istream::ignore(streamsize limit, int_type delimiter) {
    _M_gcount = 0;
    return extract(*this, Spaces::kept, [&](Reader& reader) {
        _M_gcount = reader.take(limit, other_than(delimiter), [](char) {});
        _M_gcount += _M_gcount < limit && reader.skip(delimiter);
    });
}

template <>
istream& istream::ignore(streamsize limit) {
    return ignore(limit, end_of_file);
}

template <>
streamsize __copy_streambufs_eof(streambuf* source, streambuf* target, bool& has_ended) {
    Reader reader(*source);
    const auto is_copied = [target](int next) {
        return target->sputc(static_cast<char>(next)) != end_of_file;
    };
    const streamsize count = reader.take(unlimited, is_copied, [](char) {});
    has_ended = reader.state() != ios_base::goodbit;
    return count;
}

}  // namespace std
