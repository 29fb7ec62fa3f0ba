#pragma once

#include <memory>

#include "encoder/prover.hpp"
#include "encoder/reductions.hpp"
#include "search/sleepers/roles.hpp"

namespace plait::search {

/// A problem whose condition variables and futexes count their sleepers, and do not name them. The
/// workers of a pool then have equal code, and so are one class.
///
/// A signal turns one sleeper into a *wake-up*, which any of them may take: that is its choice,
/// made later. One that falls asleep after the signal must not take it, so nobody falls asleep
/// while a wake-up is left. That loses no execution, since a woken thread can always get past its
/// wait, and no other notices if it does so at once.
struct CountedSleepers {
    /// It has the same steps as the original.
    Problem problem;
    SleepRoles roles;

    /// For each choice of a sleeper that an execution of `problem` makes, in order: the alternative
    /// with which the original does the same.
    std::vector<std::uint32_t> name_sleepers(const Problem& original,
                                             const std::vector<encoder::Move>& moves) const;
};

/// Null if there is nothing to count.
std::unique_ptr<const CountedSleepers> count_sleepers(const Problem& problem,
                                                      const Reductions& reductions);

}  // namespace plait::search
