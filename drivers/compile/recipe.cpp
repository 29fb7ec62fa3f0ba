#include "drivers/compile/recipe.hpp"

#include <fmt/format.h>

#include "drivers/system/refusal.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {

void Recipe::add(const Flags& flags) {
    for (const Flag& flag : flags) {
        switch (use_of(flag)) {
            case FlagUse::front_end:
                for (Source& source : sources) {
                    source.flags.push_back(flag);
                }
                break;
            case FlagUse::linker: link_flags.push_back(flag); break;
            case FlagUse::required_symbol: required_symbols.push_back(flag.values.front()); break;
            case FlagUse::none: break;
            case FlagUse::file:
                throw Refusal(fmt::format(
                    "'{}' after `--` is no compiler flag; source files go before `--`, and the "
                    "program's own arguments follow --arg",
                    flag.name));
            case FlagUse::unsupported:
                throw Refusal(
                    fmt::format("Clang cannot follow the compiler flag {}, which may change what "
                                "the program means; if it does not, leave it out",
                                shell_command(words_of({flag}))));
        }
    }
}

std::filesystem::path Recipe::directory_of(const Source& source) const {
    return source.directory.empty() ? directory : directory / source.directory;
}

}  // namespace plait::drivers
