#pragma once

#include <optional>
#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// A renaming that exchanges two roles and leaves the code of all roles but the main thread's as it
/// is. It maps those threads' executions to executions.
struct Swap {
    /// Swapped with the next.
    Member member = 0;
    RoleId first = 0;
    RoleId second = 0;
    /// `none` for a place that only the main thread uses.
    std::vector<Place> places = {};
    /// By role: what its steps and registers are in its image.
    std::vector<std::vector<StepId>> steps = {};
    std::vector<std::vector<Register>> registers = {};

    RoleId image_of(RoleId role) const {
        return role == first ? second : role == second ? first : role;
    }
};

/// Fills in the renaming by matching all code with its image; false if they differ.
bool complete_swap(const Program& program, Swap& swap);

}  // namespace plait::search
