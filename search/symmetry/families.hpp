#pragma once

#include <optional>
#include <vector>

#include "search/states/pages.hpp"
#include "search/symmetry/swap.hpp"

namespace plait::search {

/// Threads that differ only in which memory is their own. The main thread can tell them apart, but
/// it has no effect on them while it is between two steps.
struct Families {
    std::vector<ClassId> members;
    /// By member: the swap with the next one, if that is of its family.
    std::vector<std::optional<Swap>> swaps;
    StepId quiet_from = 0;
    /// After this, the main thread may read a shared variable but not its image.
    StepId quiet_until = none;

    /// The classes that swaps can bring `class` to, itself among them.
    std::vector<ClassId> family_of(ClassId class_id) const;
};

/// If it finds any, it sets the program up for them. Otherwise `members` is empty.
Families find_families(Program& program, const Pages& pages);

}  // namespace plait::search
