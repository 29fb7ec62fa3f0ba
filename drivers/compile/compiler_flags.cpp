#include "drivers/compile/compiler_flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>

#include "drivers/system/refusal.hpp"

namespace plait::drivers {
namespace {

enum Trait : std::uint8_t {
    /// The value may follow in the same word.
    joins = 1,
    common = 2,
    harmless = 4,
    path = 8,
    links = 16,
    output = 32,
};

struct ValuedFlag {
    std::string_view name;
    unsigned traits;
};

constexpr auto valued_flags = std::to_array<ValuedFlag>({
    {"-D", joins | common | harmless},
    {"-U", joins | common | harmless},
    {"-I", joins | common | harmless | path},
    {"-isystem", joins | common | harmless | path},
    {"-iquote", joins | common | harmless | path},
    {"-idirafter", joins | harmless | path},
    {"-include", common | harmless | path},
    {"-imacros", harmless | path},
    {"-l", joins | common | links},
    {"-L", joins | common | links | path},
    {"-Xlinker", links},
    {"-o", joins | output},
    {"-MF", joins | output},
    {"-MT", joins | output},
    {"-MQ", joins | output},
    {"-MJ", joins | output},
    {"-B", joins},
    {"-Xclang", 0},
    {"-Xpreprocessor", 0},
    {"-include-pch", path},
    {"-isysroot", path},
    {"--sysroot", path},
    {"--param", 0},
    {"-mllvm", 0},
    {"-target", 0},
    {"-x", 0},
});

constexpr auto harmless_words = std::to_array<std::string_view>(
    {"-pthread", "-ansi", "-pedantic", "-pedantic-errors", "-pipe", "-w", "-g", "-g0", "-g1", "-g2",
     "-g3", "-ggdb", "-ggdb3", "-nostdinc", "-m64"});

constexpr auto harmless_prefixes =
    std::to_array<std::string_view>({"-std=", "-O", "-W", "-march=", "-mtune=", "-msse", "-mavx",
                                     "-fvisibility=", "-fdiagnostics-color", "-fstack-protector",
                                     "-fbracket-depth=", "-fpack-struct"});

/// Each may follow `-f`, `-fno-`, `-m` or `-mno-`.
constexpr auto harmless_features = std::to_array<std::string_view>({"PIC",
                                                                    "PIE",
                                                                    "pic",
                                                                    "pie",
                                                                    "asm",
                                                                    "builtin",
                                                                    "common",
                                                                    "data-sections",
                                                                    "exceptions",
                                                                    "fast-math",
                                                                    "freestanding",
                                                                    "function-sections",
                                                                    "gnu89-inline",
                                                                    "inline",
                                                                    "lto",
                                                                    "math-errno",
                                                                    "ms-extensions",
                                                                    "short-enums",
                                                                    "short-wchar",
                                                                    "omit-frame-pointer",
                                                                    "signed-char",
                                                                    "unsigned-char",
                                                                    "stack-protector",
                                                                    "strict-aliasing",
                                                                    "strict-overflow",
                                                                    "unroll-loops",
                                                                    "wrapv",
                                                                    "cx16",
                                                                    "popcnt",
                                                                    "bmi",
                                                                    "bmi2",
                                                                    "red-zone"});

const ValuedFlag* valued_flag(std::string_view word) {
    const auto* found = std::ranges::find_if(valued_flags, [&](const ValuedFlag& flag) {
        return (flag.traits & joins) != 0 ? word.starts_with(flag.name) : word == flag.name;
    });
    return found == valued_flags.end() ? nullptr : found;
}

bool has(std::string_view word, Trait trait) {
    const ValuedFlag* flag = valued_flag(word);
    return flag != nullptr && (flag->traits & trait) != 0;
}

bool is_one_of(std::string_view word, std::span<const std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool is_harmless_feature(std::string_view word) {
    if (!word.starts_with("-f") && !word.starts_with("-m")) {
        return false;
    }
    word.remove_prefix(word.substr(2).starts_with("no-") ? 5 : 2);
    return is_one_of(word, harmless_features);
}

bool is_link_input(std::string_view word) {
    return !word.starts_with('-') &&
           (word.ends_with(".a") || word.ends_with(".o") || word.ends_with(".so") ||
            word.find(".so.") != std::string_view::npos);
}

}  // namespace

Flag take_flag(std::span<const std::string>& words) {
    const std::string& word = words.front();
    words = words.subspan(1);
    const ValuedFlag* valued = valued_flag(word);
    if (valued == nullptr) {
        return {word, std::nullopt};
    }
    if (word != valued->name) {
        return {std::string(valued->name), word.substr(valued->name.size())};
    }
    if (words.empty()) {
        throw Refusal(fmt::format("the compiler flag {} needs a value", word));
    }
    Flag flag{word, words.front()};
    words = words.subspan(1);
    return flag;
}

Flags parse_flags(std::span<const std::string> words) {
    Flags flags;
    while (!words.empty()) {
        flags.push_back(take_flag(words));
    }
    return flags;
}

std::vector<std::string> words_of(const Flags& flags) {
    std::vector<std::string> words;
    for (const auto& [name, value] : flags) {
        words.push_back(name);
        if (value && !value->empty() && name.size() == 2 && has(name, joins)) {
            words.back() += *value;
        } else if (value) {
            words.push_back(*value);
        }
    }
    return words;
}

bool is_common_flag(std::string_view word) {
    return has(word, common) || word.starts_with("-std=") || word == "-pthread";
}

bool is_link_flag(const Flag& flag) {
    return has(flag.name, links) || flag.name.starts_with("-Wl,") || is_link_input(flag.name);
}

bool is_output_flag(const Flag& flag) {
    return has(flag.name, output) || flag.name.starts_with("-M") ||
           flag.name.starts_with("-Wp,-M") || flag.name == "-c";
}

bool is_harmless(const Flag& flag) {
    if (flag.value) {
        // Clang reads a word that starts with @ as a file of further flags.
        return has(flag.name, harmless) && !flag.value->starts_with('@');
    }
    // -Wl, -Wp, and -Wa, pass anything on.
    if (flag.name.find(',') != std::string::npos) {
        return false;
    }
    return is_one_of(flag.name, harmless_words) || is_harmless_feature(flag.name) ||
           std::ranges::any_of(harmless_prefixes, [&](std::string_view prefix) {
               return flag.name.starts_with(prefix);
           });
}

Flags with_absolute_paths(Flags flags) {
    for (auto& [name, value] : flags) {
        // What `-include` does not find here, it looks for on the include path.
        std::error_code missing;
        if (value && has(name, path) && std::filesystem::exists(*value, missing)) {
            value = std::filesystem::absolute(*value);
        } else if (is_link_input(name)) {
            name = std::filesystem::absolute(name);
        }
    }
    return flags;
}

}  // namespace plait::drivers
