#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tests/differential/generator.hpp"
#include "tests/differential/oracle.hpp"

namespace plait::differential {

/// What trials are drawn from.
struct Scope {
    Model model = Model::sc;
    Features features;
    std::vector<std::string> engines{"sat", "sat", "search", "auto"};
    bool races = true;
};

/// One program, how to check it, and the right answer.
struct Trial {
    Program program;
    Model model = Model::sc;
    bool races = true;
    /// For `plait check`, beside the model and races.
    std::vector<std::string> options;
    Truth truth;
};

/// Gives nothing if all the programs that the seed leads to are too large for the oracle.
std::optional<Trial> draw_trial(std::uint64_t seed, const Scope& scope);

}  // namespace plait::differential
