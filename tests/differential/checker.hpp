#pragma once

#include <vector>

#include "search/team/team.hpp"
#include "tests/differential/comparison.hpp"
#include "tests/differential/trial.hpp"

namespace plait::differential {

struct Means {
    int timeout_seconds = 60;
    /// Null unless ranks share each check.
    search::Team* team = nullptr;
};

/// The trials of one program, and plait's answer to each.
struct Subject {
    std::vector<Trial> trials;
    std::vector<Answer> answers = {};
};

/// Fills in the answers, and replays each violation. The programs share one executable, since
/// building takes longer than checking. plait works in child processes, so that its crash or hang
/// is just a wrong answer. With a team it cannot, since a child is no rank.
void ask(std::vector<Subject>& subjects, const Means& means);

/// The program is built by itself, as it stands in a test case.
Answer ask(const Trial& trial, const Means& means);

}  // namespace plait::differential
