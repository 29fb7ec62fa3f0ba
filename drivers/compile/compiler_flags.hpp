#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Clang's own table of options says where a flag ends, and what it is about.
namespace plait::drivers {

/// One flag of a C compiler: `-DN=2` and `-D N=2` are both {"-D", {"N=2"}}. A value that cannot
/// stand apart, as in `-std=c11`, is part of the name. A file's name is a flag without a dash.
struct Flag {
    std::string name;
    std::vector<std::string> values = {};

    bool operator==(const Flag&) const = default;
};

using Flags = std::vector<Flag>;

/// Removes one flag from the front of `words`. Refuses if its value is missing.
Flag take_flag(std::span<const std::string>& words);
Flags parse_flags(std::span<const std::string> words);
std::vector<std::string> words_of(const Flags& flags);

/// Replaces each `@file`, named from `directory`, by the words in it. Refuses if it cannot be read.
std::vector<std::string> expand_response_files(std::span<const std::string> words,
                                               const std::filesystem::path& directory);

/// Whether the word starts a flag that users may give before `--`.
bool is_common_flag(const std::string& word);

enum class FlagUse : std::uint8_t {
    front_end,
    /// Names a library, helps to find one, or is an option of the linker.
    linker,
    /// `-u`, which names a symbol that static libraries must supply.
    required_symbol,
    /// Says only what a compiler writes, or how it makes code: `-c`, `-MD`, `-fipa-pta`.
    none,
    /// A word that is neither a flag nor a library.
    file,
    /// May change what the program means, and Clang would not do as it says.
    unsupported,
};

FlagUse use_of(const Flag& flag);

/// The same flags, for use from any directory.
Flags with_absolute_paths(Flags flags);

}  // namespace plait::drivers
