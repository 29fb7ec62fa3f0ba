#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "frontend/c/symbols.hpp"

namespace plait::drivers {

struct LinkInput {
    frontend::ObjectSymbols symbols;
    /// The static library that it is a member of, if any.
    std::string archive;
};

/// The indices of the inputs that a linker takes, in its order: those outside archives, and then
/// each member that defines a symbol which is still undefined, as `required` are at first.
/// Archives are searched in order, and again until none adds a member.
std::vector<std::size_t> linked_inputs(const std::vector<LinkInput>& inputs,
                                       const std::set<std::string>& required);

}  // namespace plait::drivers
