#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tests/differential/trial.hpp"

namespace plait::differential {

/// What plait said.
struct Answer {
    /// The verdict, or for a violation its kind. `timeout` is `incomplete` for lack of time or
    /// memory.
    std::string word;
    std::string detail = {};
    bool violation = false;
    /// What the schedule of a violation replays as.
    std::string replayed = {};
    /// The lines that runs printed.
    std::set<std::string> outputs = {};
    /// Of CPU time.
    double seconds = 0;
};

struct Disagreement {
    /// The same for disagreements of the same sort.
    std::string sort;
    std::string detail = {};
    /// An outcome that plait did not reach.
    std::optional<Outcome> missed = {};
};

/// Which verdicts or violation kinds are right.
std::set<std::string> right_answers(const Trial& trial);

std::optional<Disagreement> compare(const Trial& trial, const Answer& answer);

/// The options of `plait check`, but for the model.
std::vector<std::string> flags_of(const Trial& trial);

/// The trial as a test case that fails for as long as plait disagrees.
std::string print_case(const Trial& trial, const std::optional<Disagreement>& disagreement);

}  // namespace plait::differential
