#pragma once

#include <map>
#include <set>
#include <vector>

#include "encoder/analysis/cycles.hpp"
#include "encoder/problem/ghosts.hpp"

namespace plait::encoder {

/// Passes the ghost bit from thread to thread. Its edges must be exactly those of the runtime's
/// race detector (runtime/races/lockset.hpp): one more hides a race, and one fewer gives a witness
/// that no run confirms.
///
/// The search reads the same edges off the shape of these terms; see search/races/clock_code.cpp.
class SynchronisesWith {
public:
    SynchronisesWith(Problem& problem, const MemoryMap& memory, Ghosts& ghosts);

    /// The steps from here on are this thread's.
    void enter(ThreadId thread);
    bool concerns(const Step& step) const;
    /// Whether the step makes its thread happen after the selected access.
    TermId acquire(Step& step);
    /// Follows `acquire`. `local` is the step itself, or the issue of a buffered one. Returns, if
    /// `asks`, whether an atomic store takes the bit off its cell; or 0 if it is no such store.
    TermId release(Step& step, Step& local, TermId knows, bool asks);

private:
    /// The ghosts of a barrier that counts its arrivals. Round r has number `first + r % count`.
    struct RoundCarriers {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    void survey_barriers();

    bool meets_fences(const Step& step) const;
    bool may_follow_release_fence(const Step& step) const;
    bool on_mutex(const Step& step) const;
    std::vector<CellId> atomic_cells_of(const Step& step) const;
    TermId acquire_from_memory(Step& step);
    TermId release_to_memory(Step& step, Step& local, TermId knows, bool asks);
    /// Calls `visit` with each carrier of the step's barrier, and whether that is its round's.
    template <class Visit>
    void for_each_round(const Step& step, Visit visit);

    Problem& problem_;
    const MemoryMap& memory_;
    Terms& terms_;
    Ghosts& ghosts_;
    Cycles cycles_;
    /// The cells that several threads use atomically. One thread alone could only acquire what it
    /// has released, and so knows already.
    std::set<CellId> atomic_cells_;
    std::map<CellId, RoundCarriers> barriers_;

    ThreadId thread_ = 0;
    bool has_fences_ = false;
    Position first_release_fence_ = none;
    /// What the current step has read from the ghosts of its cells.
    std::vector<TermId> carried_;
};

}  // namespace plait::encoder
