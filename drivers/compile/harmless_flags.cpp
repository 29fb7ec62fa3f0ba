// Schedule files are not trusted, so this is a list of what is allowed.
#include "drivers/compile/harmless_flags.hpp"

#include <algorithm>
#include <array>

namespace plait::drivers {
namespace {

constexpr auto harmless_with_value = std::to_array<std::string_view>(
    {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"});

constexpr auto harmless_words = std::to_array<std::string_view>(
    {"-pthread", "-ansi", "-pedantic", "-pedantic-errors", "-pipe", "-w", "-g", "-g0", "-g1", "-g2",
     "-g3", "-ggdb", "-ggdb3", "-nostdinc", "-nostdlibinc", "-nobuiltininc", "-undef", "-trigraphs",
     "-m64"});

constexpr auto harmless_prefixes = std::to_array<std::string_view>({"-std=",
                                                                    "-O",
                                                                    "-W",
                                                                    "-march=",
                                                                    "-mtune=",
                                                                    "-msse",
                                                                    "-mavx",
                                                                    "-fvisibility=",
                                                                    "-fdiagnostics-color",
                                                                    "-fstack-protector",
                                                                    "-fbracket-depth=",
                                                                    "-ftemplate-",
                                                                    "-fconstexpr-",
                                                                    "-stdlib=",
                                                                    "-fpack-struct",
                                                                    "-fgnuc-version=",
                                                                    "-fno-builtin-",
                                                                    "-fstrict-flex-arrays=",
                                                                    "-fcf-protection",
                                                                    "-ftrivial-auto-var-init=",
                                                                    "-fexec-charset=",
                                                                    "-finput-charset=",
                                                                    "-ffile-prefix-map=",
                                                                    "-fmacro-prefix-map="});

/// Each may follow `-f` or `-fno-`, and may take a list of checks. No sanitizer is ever linked.
constexpr auto sanitizer_switches = std::to_array<std::string_view>(
    {"sanitize", "sanitize-recover", "sanitize-trap", "sanitize-undefined-trap-on-error"});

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
                                                                    "trapv",
                                                                    "trigraphs",
                                                                    "hosted",
                                                                    "gnu-keywords",
                                                                    "dollars-in-identifiers",
                                                                    "finite-math-only",
                                                                    "writable-strings",
                                                                    "ms-bitfields",
                                                                    "cx16",
                                                                    "popcnt",
                                                                    "bmi",
                                                                    "bmi2",
                                                                    "red-zone",
                                                                    "rtti",
                                                                    "cxx-exceptions",
                                                                    "coroutines",
                                                                    "char8_t",
                                                                    "sized-deallocation",
                                                                    "aligned-new",
                                                                    "permissive",
                                                                    "threadsafe-statics",
                                                                    "access-control",
                                                                    "elide-constructors",
                                                                    "operator-names",
                                                                    "visibility-inlines-hidden"});

bool is_one_of(std::string_view word, std::span<const std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool is_harmless_feature(std::string_view word) {
    if (!word.starts_with("-f") && !word.starts_with("-m")) {
        return false;
    }
    word.remove_prefix(word.substr(2).starts_with("no-") ? 5 : 2);
    return is_one_of(word, harmless_features) ||
           is_one_of(word.substr(0, word.find('=')), sanitizer_switches);
}

}  // namespace

bool is_harmless(const Flag& flag) {
    if (!flag.values.empty()) {
        // Clang reads a word that starts with @ as a file of further flags.
        return is_one_of(flag.name, harmless_with_value) && !flag.values.front().starts_with('@');
    }
    // -Wl, -Wp, and -Wa, pass anything on.
    if (flag.name.starts_with("-W") && flag.name.find(',') != std::string::npos) {
        return false;
    }
    return is_one_of(flag.name, harmless_words) || is_harmless_feature(flag.name) ||
           std::ranges::any_of(harmless_prefixes, [&](std::string_view prefix) {
               return flag.name.starts_with(prefix);
           });
}

}  // namespace plait::drivers
