#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tests/differential/program.hpp"

namespace plait::differential {

enum class Model : std::uint8_t { sc, tso, rc11 };

constexpr const char* name_of(Model model) {
    return model == Model::sc ? "sc" : model == Model::tso ? "tso" : "rc11";
}

using Outcome = std::vector<Value>;

/// What a step does that a mere wait would not.
struct Effects {
    /// Anything at all. No bound covers a loop that can repeat such a step.
    bool changes = false;
    /// What would make a new state each time, if the oracle did not abstract from it: it counts,
    /// leaks or shares a block, or fills the store buffer.
    bool grows = false;
    /// It counts in memory without a cap, though only to back off.
    bool counts_idly = false;
    /// It does so with atomic stores to a count that all threads share.
    bool shares_count = false;
    /// A compare-and-swap fails for no reason, which no run has to do.
    bool fails_weakly = false;

    void add(const Effects& other) {
        changes |= other.changes || other.grows;
        grows |= other.grows;
        counts_idly |= other.counts_idly;
        shares_count |= other.shares_count;
    }
};

/// All that a program can do.
struct Truth {
    std::set<Outcome> outcomes;
    /// Kinds that some schedule reaches, by the names that reports use.
    std::set<std::string> violations;
    /// Kinds that are reached under some readings of the standards only.
    std::set<std::string> arguable;
    /// Those of the steps that some schedule repeats for ever.
    Effects endless = {};
    std::size_t states = 0;
};

/// Visits every state. Gives nothing if there are more than `state_limit`, or if the program is
/// ill-formed, as when it joins a thread twice. Under RC11 it is `rc11::truth_of`.
std::optional<Truth> enumerate(const Program& program, Model model, bool races,
                               std::size_t state_limit = 30'000);

}  // namespace plait::differential
