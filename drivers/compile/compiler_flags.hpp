#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace plait::drivers {

/// One flag of a C compiler: `-DN=2` and `-D N=2` are both {"-D", "N=2"}.
struct Flag {
    std::string name;
    std::optional<std::string> value;

    bool operator==(const Flag&) const = default;
};

using Flags = std::vector<Flag>;

/// Removes one flag from the front of `words`. Refuses if its value is missing.
Flag take_flag(std::span<const std::string>& words);
Flags parse_flags(std::span<const std::string> words);
std::vector<std::string> words_of(const Flags& flags);

/// Whether the word starts a flag that users may give before `--`.
bool is_common_flag(std::string_view word);

/// For the linker rather than the front end.
bool is_link_flag(const Flag& flag);
/// Only says what a compiler should write, as `-c`, `-o` and `-MD` do.
bool is_output_flag(const Flag& flag);
/// Known to load no code and write no file, so that a schedule file may carry it.
bool is_harmless(const Flag& flag);

/// The same flags, for use from any directory.
Flags with_absolute_paths(Flags flags);

}  // namespace plait::drivers
