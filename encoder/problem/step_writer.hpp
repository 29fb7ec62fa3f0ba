#pragma once

#include <boost/container/flat_map.hpp>
#include <unordered_set>
#include <vector>

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

template <class Key>
using TermMap =
    boost::container::flat_map<Key, TermId, std::less<>, Few<std::pair<Key, TermId>, 2>>;

/// One way through a thread's steps so far, with what depends on the way. Entries that are 0 are
/// left out of the maps.
struct Path {
    /// The transfer that the next step attaches to.
    StepId step = none;
    std::uint32_t transfer = 0;
    /// Whether each open iteration has changed anything.
    TermMap<ContextId> changed;
    /// How many of the heap blocks that each has made are still alive. In a cyclic loop this also
    /// counts whatever else keeps the iteration from running again.
    TermMap<ContextId> blocks;
    /// For each mutex, one more than the position at which the thread took it.
    TermMap<CellId> held;
    /// Values on their way to a merge.
    std::vector<TermId> values;
};

inline constexpr unsigned position_width = 32;

/// Appends steps to the threads of a problem.
class StepWriter {
public:
    explicit StepWriter(Problem& problem) : problem_(problem) {}

    /// The steps from here on belong to this node.
    void begin(NodeId node) { node_ = node; }
    StepId next_step() const { return static_cast<StepId>(steps().size()); }

    void append(Path& path, Step step);
    /// Returns a path for each value, and then one for any other.
    std::vector<Path> branch(const Path& path, Step step, std::span<const Bits> values);
    /// The result's values stand for those of whichever path was taken.
    Path merge(std::vector<Path> paths, bool keeps_values = false);
    /// A merge to which a back edge will lead. Returns a parameter for each of the path's values.
    std::vector<TermId> append_header(Path& path);
    void end_in_goal(Path path, const Goal& goal);
    /// Leaves for a goal under `condition`. False if the path always does.
    bool leave_if(Path& path, TermId condition, const Goal& goal);

    TermId held(const Path& path, CellId mutex);
    /// Whether a value of `Path::held` is not 0.
    TermId is_held(TermId acquisition);

private:
    std::vector<Step>& steps() const { return problem_.threads[(*problem_.graph)[node_].thread]; }

    Problem& problem_;
    NodeId node_ = 0;
    /// Merged values of `Path::held` that are not 0 on any path.
    std::unordered_set<TermId> surely_held_;
};

}  // namespace plait::encoder
