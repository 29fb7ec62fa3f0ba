#include <array>
#include <cstring>
#include <ctime>
#include <string>
#include <string_view>

#include "runtime/bits.hpp"
#include "runtime/library/native.h"

/// The pure helpers of the library's calendar.c.
namespace plait::runtime {

namespace {

constexpr std::array date_fields{&std::tm::tm_sec,  &std::tm::tm_min, &std::tm::tm_hour,
                                 &std::tm::tm_mday, &std::tm::tm_mon, &std::tm::tm_year,
                                 &std::tm::tm_wday, &std::tm::tm_yday};
static_assert(date_fields.size() == PLAIT_DATE_FIELDS);

std::tm unpack_date(Bits first, Bits second) {
    std::tm date{};
    for (std::size_t index = 0; index < date_fields.size(); ++index) {
        date.*date_fields[index] = static_cast<int>((index < 4 ? first : second) >> index % 4 * 32);
    }
    return date;
}

std::string date_text(Bits conversion, Bits first, Bits second) {
    std::tm date = unpack_date(first, second);
    if (conversion == PLAIT_ASCTIME_CONVERSION) {
        // NOLINTNEXTLINE(bugprone-unsafe-functions): glibc checks the length.
        const char* text = std::asctime(&date);
        return text != nullptr ? text : "";
    }
    std::array<char, sizeof conversion + 1> format{};
    std::memcpy(format.data(), &conversion, sizeof conversion);
    const char letter = std::string_view(format.data()).back();
    // The C library would use the time zone of the machine that plait runs on.
    if (letter == 's') {
        return std::to_string(timegm(&date));
    }
    date.tm_gmtoff = letter == 'z' ? static_cast<long>(first) : 0;
    // Enough for the widest conversion that the model passes on.
    std::string text(100'000, '\0');
    text.resize(std::strftime(text.data(), text.size(), format.data(), &date));
    return text;
}

}  // namespace

extern "C" {

int plait_date_field(long seconds, int field) {
    std::tm date{};
    const bool fits = gmtime_r(&seconds, &date) != nullptr;
    return field < PLAIT_DATE_FIELDS ? date.*date_fields[field] : static_cast<int>(fits);
}

long plait_date_seconds(Bits first, Bits second) {
    // The model finds that this has no year.
    constexpr long overflow = 1L << 62;
    std::tm date = unpack_date(first, second);
    date.tm_wday = -1;
    const long seconds = timegm(&date);
    return date.tm_wday >= 0 ? seconds : overflow;
}

char plait_date_byte(Bits conversion, Bits first, Bits second, int index) {
    const std::string text = date_text(conversion, first, second);
    return static_cast<std::size_t>(index) < text.size() ? text[index] : '\0';
}

}  // extern "C"

}  // namespace plait::runtime
