#include "drivers/compile/recipe.hpp"

namespace plait::drivers {

void Recipe::add(const Flags& flags) {
    for (const Flag& flag : flags) {
        if (is_link_flag(flag)) {
            link_flags.push_back(flag);
        } else if (!is_output_flag(flag)) {
            for (Source& source : sources) {
                source.flags.push_back(flag);
            }
        }
    }
}

std::filesystem::path Recipe::directory_of(const Source& source) const {
    return source.directory.empty() ? directory : directory / source.directory;
}

}  // namespace plait::drivers
