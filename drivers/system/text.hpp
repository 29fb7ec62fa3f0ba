#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace plait::drivers {

bool is_utf8(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

/// Writes as `\xNN` each byte that is not UTF-8 or could steer a terminal.
std::string printable(std::string_view text);
/// The same, but keeps tabs and line breaks.
std::string printable_lines(std::string_view text);

/// A printable command that a shell splits into exactly these words.
std::string shell_command(const std::vector<std::string>& words);

/// "1 run", "2 runs".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace plait::drivers
