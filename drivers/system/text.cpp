#include "drivers/system/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <cctype>

namespace plait::drivers {
namespace {

namespace utf = boost::locale::utf;

/// Removes the first character, or one byte if there is none.
utf::code_point take_character(std::string_view& text) {
    const char* next = text.data();
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.data() + text.size());
    const bool valid = code != utf::illegal && code != utf::incomplete;
    text.remove_prefix(valid ? next - text.data() : 1);
    return valid ? code : utf::illegal;
}

bool is_printable(utf::code_point code) {
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code != utf::illegal && !control && !reorders;
}

std::string escape(std::string_view text, bool keep_layout) {
    std::string result;
    while (!text.empty()) {
        const std::string_view before = text;
        const utf::code_point code = take_character(text);
        const std::string_view bytes = before.substr(0, before.size() - text.size());
        if (is_printable(code) || (keep_layout && (code == '\n' || code == '\t'))) {
            result += bytes;
        } else if (!(keep_layout && code == '\r' && text.starts_with('\n'))) {
            for (const char byte : bytes) {
                result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
            }
        }
    }
    return result;
}

std::string shell_word(std::string word) {
    const auto is_plain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 ||
               std::string_view("_-+=/.,:@%").find(static_cast<char>(byte)) != std::string::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return word;
    }
    if (printable(word) == word) {
        return "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
    }
    boost::replace_all(word, "\\", "\\\\");
    boost::replace_all(word, "'", "\\'");
    return "$'" + printable(word) + "'";
}

}  // namespace

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        if (take_character(text) == utf::illegal) {
            return false;
        }
    }
    return true;
}

std::string printable(std::string_view text) {
    return escape(text, false);
}

std::string printable_lines(std::string_view text) {
    return escape(text, true);
}

std::string shell_command(const std::vector<std::string>& words) {
    std::vector<std::string> quoted(words.size());
    std::ranges::transform(words, quoted.begin(), shell_word);
    return fmt::to_string(fmt::join(quoted, " "));
}

std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace plait::drivers
