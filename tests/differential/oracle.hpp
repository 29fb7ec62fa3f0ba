#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tests/differential/program.hpp"

namespace plait::differential {

enum class Model : std::uint8_t { sc, tso };

constexpr const char* name_of(Model model) {
    return model == Model::sc ? "sc" : "tso";
}

using Outcome = std::vector<Value>;

/// All that a program can do.
struct Truth {
    std::set<Outcome> outcomes;
    /// Kinds that some schedule reaches, by the names that reports use.
    std::set<std::string> violations;
    /// Kinds that are reached under some readings of the standards only.
    std::set<std::string> arguable;
    /// A loop can go on for ever and be more than a wait, so no bound covers it.
    bool unbounded = false;
    std::size_t states = 0;
};

/// Visits every state. Gives nothing if there are more than `state_limit`, or if the program is
/// ill-formed, as when it joins a thread twice.
std::optional<Truth> enumerate(const Program& program, Model model, bool races,
                               std::size_t state_limit = 30'000);

}  // namespace plait::differential
