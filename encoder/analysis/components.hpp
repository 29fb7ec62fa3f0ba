#pragma once

#include <vector>

#include "encoder/types.hpp"

namespace plait::encoder {

using Successors = std::vector<Few<std::uint32_t, 2>>;

/// For each vertex of a graph, the number of its strongly connected component. No edge leads to a
/// higher number.
std::vector<std::uint32_t> strong_components(const Successors& successors);

}  // namespace plait::encoder
