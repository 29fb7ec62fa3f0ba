#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "drivers/compile/compiler_flags.hpp"
#include "drivers/compile/harmless_flags.hpp"
#include "frontend/leniency.hpp"

namespace plait::drivers {

struct Source {
    std::string path;
    /// Where it is compiled, from the recipe's directory; that one itself if empty.
    std::filesystem::path directory;
    Flags flags;
    /// The static library that it is a member of, until `without_unused_members` has chosen.
    std::string archive = {};
    /// If the build does not compile it: the file whose flags it has.
    std::string flags_from = {};

    bool operator==(const Source&) const = default;
};

/// What the checked program is made from.
struct Recipe {
    /// Absolute.
    std::filesystem::path directory;
    std::vector<Source> sources;
    Flags link_flags;
    std::string entry = "main";
    std::vector<std::string> arguments;
    std::vector<std::string> pure_functions;
    /// Symbols that static libraries must supply even if no file refers to them.
    std::vector<std::string> required_symbols = {};
    bool keeps_idle_values = false;
    /// Only a schedule of format 1 has this.
    bool moves_seq_cst_loads = false;
    frontend::Leniency leniency = {};

    /// Gives each flag to the linker or to every source. Refuses one that plait cannot follow.
    void add(const Flags& flags);
    std::filesystem::path directory_of(const Source& source) const;
    bool operator==(const Recipe&) const = default;
};

}  // namespace plait::drivers
