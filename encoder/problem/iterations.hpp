#pragma once

#include <vector>

#include "encoder/problem/step_writer.hpp"

namespace plait::encoder {

/// Tracks the loop iterations that a node is in: whether they have changed anything, which decides
/// if they stutter.
class Iterations {
public:
    Iterations(const EventGraph& graph, const Layout& layout, Terms& terms);

    /// The calls below are about this node. True if an iteration begins with it.
    bool enter(NodeId node);
    /// The iterations that begin with the node run again from this step.
    void begin_at(StepId step);
    /// Drops what the path knows of iterations that it has left.
    void forget_finished(Path& path) const;

    /// Whether writing to `object` could still tell a stutter from progress.
    bool is_watching(const Path& path, const runtime::GraphObject* object) const;
    /// A change under `condition`. One to an object is none for the iterations that it began in.
    void note_change(Path& path, TermId condition, const runtime::GraphObject* object = nullptr);
    /// The same for a draft, which changes its own iteration only if that goes on to publish it.
    void note_draft(Path& path, TermId condition, const runtime::GraphObject* object);
    /// Under `condition`, other threads may from now on read the drafts without a race.
    void note_publication(Path& path, TermId condition);
    void note_allocation(Path& path);
    /// No lap may end an object that `is_lent`, since the next would bring it back to life.
    void note_free(Path& path, const runtime::GraphObject& object, bool is_lent);
    /// Nor may a lap create or join a thread, or wait at a barrier.
    void note_meeting(Path& path);
    /// The release of a mutex changes the iterations that began after it was taken.
    void note_release(Path& path, TermId acquisition);
    /// At a latch: whether the iteration changed memory, or the mutexes that the thread holds.
    TermId has_changed(const Path& path);
    /// At the latch of a cyclic loop: whether the iteration leaves behind what no lap may.
    TermId leaves_something(const Path& path);

    StepId first_step() const { return starts_[context_].step; }

private:
    struct Start {
        Position position = none;
        StepId step = none;
        /// Whether its drafts change memory. They come before its first branch.
        TermId has_drafts = Terms::no;
    };

    /// Calls `visit` for the iterations around the node that have a latch, innermost first.
    template <class Visit>
    void for_each_open(Visit visit) const;
    bool began_in(const runtime::GraphObject* object, ContextId iteration) const;
    void count_blocks(Path& path, ContextId iteration, int change);
    void add_change(Path& path, ContextId iteration, TermId condition);

    const EventGraph& graph_;
    const Layout& layout_;
    Terms& terms_;
    ContextId context_ = 0;
    /// For each context, the nearest iteration with a latch that it is in.
    std::vector<ContextId> latched_;
    std::vector<Start> starts_;
    std::vector<bool> is_cyclic_;
};

}  // namespace plait::encoder
