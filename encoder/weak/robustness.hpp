#pragma once

#include <vector>

#include "encoder/weak/contention.hpp"

namespace plait::encoder {

/// Finds the parts of a problem that are *robust*: every execution that RC11 allows can be taken
/// with each of their accesses acting on the latest store.
///
/// An execution is an interleaving unless program order, synchronisation, reads-from and coherence
/// form a cycle (Shasha and Snir, TOPLAS 1988). So take the graph of the steps, with an edge each
/// way between a cell and its contenders. Any such cycle lies in one strongly connected component.
/// Call a cell *loose* unless all its edges are happens-before, as they are for a mutex, or for
/// updates that all acquire and release. A component has no cycle in any execution
///
/// - if it has one loose cell, since happens-before agrees with the coherence of each location;
/// - or if all contenders for its loose cells are `seq_cst`, by the axiom for those.
///
/// Conversely a lag that an axiom forbids closes a cycle, so only its component has to be followed.
class Robustness {
public:
    /// Without `is_wanted`, nothing is robust but what mixes sizes.
    Robustness(const Problem& problem, const MemoryMap& memory,
               const std::map<CellId, Contention>& contention, bool is_wanted);

    bool holds_for(StepRef step) const { return !is_fragile_[components_[vertex_of(step)]]; }
    bool holds_for(CellId cell) const { return !is_fragile_[components_[cell]]; }

private:
    class Graph;

    std::uint32_t vertex_of(StepRef at) const { return first_steps_[at.thread] + at.step; }

    /// The vertices are the cells, then the rounds, then each thread's steps.
    std::vector<std::uint32_t> first_steps_;
    std::vector<std::uint32_t> components_;
    std::vector<bool> is_fragile_;
};

}  // namespace plait::encoder
