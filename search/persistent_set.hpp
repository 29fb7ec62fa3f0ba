#pragma once

#include <vector>

#include "search/dependence.hpp"
#include "search/machine/machine.hpp"

namespace plait::search {

/// A group of threads, or their store buffers.
struct Actor {
    LocalId local = 0;
    bool commits = false;
    Transition transition = {};
};

/// Picks the actors that have to move in a state: a set that holds everyone who can, before any of
/// them has moved, do something that conflicts with one of their transitions or unblocks one.
///
/// An execution from the state either has a transition of the set, and then the first such can be
/// moved to its front; or it has none, and then it can as well follow any transition of the set.
/// States repeat only by way of a back edge or a rolled lap, and before that everyone moves. So no
/// thread is put off for ever: every goal, race and final state is still reached.
class PersistentSet {
public:
    PersistentSet(const Program& program, const Locals& locals, Machine& machine);

    /// For the machine's state. If none of them has a plain move, they are all the actors there
    /// are.
    const std::vector<Actor>& choose();
    bool can_move() const { return can_move_; }
    bool has_everyone() const { return chosen_.size() == vertices_.size(); }
    std::uint64_t work() const { return work_; }
    std::size_t bytes() const { return dependence_.bytes(); }

private:
    struct Vertex {
        Actor actor;
        /// Its index in the state.
        std::uint32_t group = 0;
        ClassId class_id = 0;
        /// The earliest step whose effect is still to come.
        StepId step = 0;
        std::uint32_t next_of_class = none;
        std::uint32_t index = none;
        std::uint32_t low = none;
        bool is_done = false;
    };

    void add_vertex(std::uint32_t group, bool commits, StepId step);
    void follow(std::uint32_t from, Prefix prefix);
    void visit(std::uint32_t id);

    const Program& program_;
    const Locals& locals_;
    Machine& machine_;
    Dependence dependence_;
    std::vector<Vertex> vertices_;
    /// By class.
    std::vector<std::uint32_t> first_of_class_;
    std::vector<std::uint32_t> stack_;
    std::uint32_t visited_ = 0;
    std::vector<Actor> chosen_;
    bool can_move_ = false;
    bool may_cycle_ = false;
    bool is_closed_ = false;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
