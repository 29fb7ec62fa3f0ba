#pragma once

#include <vector>

#include "tests/differential/comparison.hpp"
#include "tests/differential/trial.hpp"

namespace plait::differential {

/// The trials of one program, and plait's answer to each.
struct Subject {
    std::vector<Trial> trials;
    std::vector<Answer> answers = {};
};

/// Fills in the answers, and replays each violation. The programs share one executable, since
/// building takes longer than checking. plait works in child processes, so that its crash or hang
/// is just a wrong answer.
void ask(std::vector<Subject>& subjects, int timeout_seconds);

/// The program is built by itself, as it stands in a test case.
Answer ask(const Trial& trial, int timeout_seconds);

}  // namespace plait::differential
