#include "drivers/compile/link_flags.hpp"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <optional>

#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

/// Nothing if the linker's `word` needs none. cmake/plait-config.cmake picks out the same options.
std::optional<std::string_view> way_out_of(llvm::StringRef word) {
    if (word.starts_with("@")) {
        return "give the options in that file one by one";
    }
    if (!word.consume_front("-")) {
        return std::nullopt;
    }
    // A value may be joined to a letter; long options that start with `e` hold a dash.
    const bool is_short = !word.consume_front("-");
    const llvm::StringRef name = word.split('=').first;
    if (name == "wrap") {
        return "define the wrapper under the function's own name";
    }
    if (name == "defsym") {
        return "define the symbol in C, with the attribute `alias` if need be";
    }
    if (name == "entry" || (is_short && name.starts_with("e") && !name.contains('-'))) {
        return "name the function with plait's own --entry";
    }
    if (name == "init" || name == "fini") {
        return "use the attributes `constructor` and `destructor`";
    }
    if (llvm::is_contained({"script", "default-script", "dT"}, name) ||
        (is_short && name.starts_with("T"))) {
        return "define in C what the linker script provides";
    }
    return std::nullopt;
}

llvm::SmallVector<llvm::StringRef> linker_words(const Flag& flag) {
    llvm::SmallVector<llvm::StringRef> words;
    if (llvm::StringRef list = flag.name;
        list.consume_front("-Wl,") || list.consume_front("--for-linker=")) {
        llvm::SplitString(list, words, ",");
    } else if (flag.name == "-Xlinker" || flag.name == "--for-linker") {
        words.emplace_back(flag.values.front());
    } else {
        words.emplace_back(flag.name);
    }
    return words;
}

}  // namespace

void require_ordinary_linking(const Flags& link_flags) {
    for (const Flag& flag : link_flags) {
        for (const llvm::StringRef word : linker_words(flag)) {
            if (const std::optional<std::string_view> way_out = way_out_of(word)) {
                throw Refusal(fmt::format(
                    "plait cannot follow the link flag {}, which may change what the program "
                    "runs; {}, and leave the flag out (with -p, add --drop-flag {})",
                    shell_command(words_of({flag})), *way_out, shell_command({flag.name})));
            }
        }
    }
}

}  // namespace plait::drivers
