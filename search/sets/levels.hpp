#pragma once

#include <vector>

#include "search/sets/diagrams.hpp"
#include "search/states/state.hpp"

namespace plait::search {

/// A thread's label is its local state, or one of these.
inline constexpr Label unborn = none - 1;
/// It has ended, and nobody will join it any more.
inline constexpr Label gone = none - 2;

constexpr bool is_local(Label label) {
    return label < gone;
}

/// What the tuples of the set search hold: a level for each thread, and one for each record. All
/// that a thread's moves touch, besides the memory, lies below its own level.
struct Levels {
    /// Throws Unsuited.
    explicit Levels(const Program& program);

    bool is_thread(Level level) const { return class_at[level] != none; }
    /// Whether it is, or lies above, the level of some thread.
    bool leads_to_threads(Level level) const { return level < threads_end; }

    /// By level; `none` at those of the other kind.
    std::vector<ClassId> class_at;
    std::vector<SharedVariable> record_at;
    std::vector<Level> of_class;
    /// By shared variable; `none` for those of the memory.
    std::vector<Level> of_record;
    Level threads_end = 0;
    /// See `find_quiet_start`; `none` if the main thread is not to be put off.
    StepId quiet_from = none;
    /// By class: only one step joins it.
    std::vector<bool> is_joined_once;
    /// By class and step: the levels on which a transition from there depends. These are a thread
    /// that it joins, or records.
    std::vector<std::vector<Few<Level>>> read_at;
};

}  // namespace plait::search
