#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/differential/generator.hpp"
#include "tests/differential/oracle.hpp"

namespace plait::differential {

/// What trials are drawn from.
struct Scope {
    std::vector<Model> models{Model::sc, Model::tso};
    /// Under RC11, none asks for programs that are made for that model.
    Features features = {};
    std::vector<std::string> engines{"sat",        "sat",  "sat",  "search",
                                     "look-ahead", "sets", "sets", "auto"};
    /// Each program gets a trial for every engine, instead of one of them.
    bool every_engine = false;
    bool races = true;
    /// Races are checked, but some accesses are tolerated.
    bool tolerates = false;
    bool has_inputs = false;
    /// Not under RC11, where a strong program would get the answer that it has under SC.
    bool has_sections = false;
    /// A kind of violation to ignore, if any: deadlock or livelock.
    std::string ignored = {};
    /// Under SC. TSO may have three times as many.
    std::size_t most_states = 8'000;
    /// Above this the solver gets the search's help, unless it is the only engine. A few such
    /// programs would otherwise take most of the time.
    std::size_t most_states_for_sat = 1'500;
    /// Each outcome costs plait at least one run.
    std::size_t most_outcomes = 32;
};

/// One program, how to check it, and the right answer.
struct Trial {
    Program program;
    Model model = Model::sc;
    bool races = true;
    /// For `plait check`, beside the model and races.
    std::vector<std::string> options;
    Truth truth;
    std::string ignored = {};
};

inline const std::string& engine_of(const Trial& trial) {
    return *std::next(std::ranges::find(trial.options, "--engine"));
}

/// One program, with a trial for each model of the scope. Which of SC and TSO it has makes no
/// difference to what is drawn; RC11 goes alone. Gives none if all the programs that the seed leads
/// to are too large for the oracle.
std::vector<Trial> draw_trials(std::uint64_t seed, const Scope& scope);

}  // namespace plait::differential
