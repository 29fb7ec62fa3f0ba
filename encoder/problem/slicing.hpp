#pragma once

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// Drops the reads, writes, branches and cells that no goal depends on, by data or by control. A
/// run takes the dropped steps whenever it passes them, and nothing that is left can tell.
void slice(Problem& problem);

}  // namespace plait::encoder
