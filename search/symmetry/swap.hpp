#pragma once

#include <optional>
#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// A renaming that exchanges two classes and leaves the code of all classes but the main thread's
/// as it is. It maps those threads' executions to executions.
struct Swap {
    /// Swapped with the next.
    Member member = 0;
    ClassId first = 0;
    ClassId second = 0;
    /// `none` for a shared variable that only the main thread uses.
    std::vector<SharedVariable> variables = {};
    /// By class: what its steps and registers are in its image.
    std::vector<std::vector<StepId>> steps = {};
    std::vector<std::vector<Register>> registers = {};

    ClassId image_of(ClassId class_id) const {
        return class_id == first ? second : class_id == second ? first : class_id;
    }
};

/// Fills in the renaming by matching all code with its image; false if they differ.
bool complete_swap(const Program& program, Swap& swap);

}  // namespace plait::search
