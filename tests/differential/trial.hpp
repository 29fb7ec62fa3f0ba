#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/differential/generator.hpp"
#include "tests/differential/oracle.hpp"

namespace plait::differential {

/// What trials are drawn from.
struct Scope {
    std::vector<Model> models{Model::sc, Model::tso};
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

/// One program, with a trial for each model of the scope. The models make no difference to what is
/// drawn. Gives none if all the programs that the seed leads to are too large for the oracle.
std::vector<Trial> draw_trials(std::uint64_t seed, const Scope& scope);

}  // namespace plait::differential
