#pragma once

#include <map>
#include <vector>

#include "encoder/analysis/memory_map.hpp"
#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// A step that conflicts with one which neither the static order nor a mutex keeps apart from it.
struct Contender {
    StepRef step;
    /// That other step writes.
    bool meets_store = false;
};

struct Contention {
    std::vector<Contender> contenders;
    /// They differ in their bytes.
    bool is_mixed = false;
};

/// By cell of the memory map. Plain accesses count only where they may race without ending the
/// check: otherwise happens-before orders them, up to the first race.
std::map<CellId, Contention> find_contention(const Problem& problem, const MemoryMap& memory);

}  // namespace plait::encoder
