#pragma once

#include <vector>

#include "search/machine.hpp"

namespace plait::search {

/// A group of threads, or their store buffers.
struct Actor {
    LocalId local = 0;
    bool commits = false;
    Turn turn = {};
};

/// Picks the actors that have to move in a state: a set that holds everyone who can, before any of
/// them has moved, do something that conflicts with one of their turns or unblocks one.
///
/// An execution from the state either has a turn of the set, and then the first such can be moved
/// to its front; or it has none, and then it can as well follow any turn of the set. States repeat
/// only by way of a rolled lap, and before that everyone moves. So no thread is put off for ever:
/// every goal, race and final state is still reached.
class PersistentSet {
public:
    PersistentSet(const Program& program, const Locals& locals, Machine& machine);

    /// For the machine's state. If none of them has a plain move, they are all the actors there
    /// are.
    const std::vector<Actor>& choose();
    /// The first of them, if those can only wait or stutter, whatever the others do.
    std::span<const Actor> stuck() const { return std::span(chosen_).first(stuck_); }
    bool can_move() const { return can_move_; }
    std::uint64_t work() const { return work_; }
    std::size_t bytes() const { return rivals_.bytes(); }

private:
    struct Vertex {
        Actor actor;
        RoleId role = 0;
        /// The earliest step whose effect is still to come.
        StepId step = 0;
        std::uint32_t next_of_role = none;
        std::uint32_t index = none;
        std::uint32_t low = none;
        bool is_done = false;
    };

    void add_vertex(LocalId local, bool commits, StepId step);
    void follow(std::uint32_t from, Reach reach);
    void visit(std::uint32_t id);

    const Program& program_;
    const Locals& locals_;
    Machine& machine_;
    Rivals rivals_;
    std::vector<Vertex> vertices_;
    /// By role.
    std::vector<std::uint32_t> first_of_role_;
    std::vector<std::uint32_t> stack_;
    std::uint32_t visited_ = 0;
    std::vector<Actor> chosen_;
    std::size_t stuck_ = 0;
    bool are_all_stuck_ = true;
    bool can_move_ = false;
    bool may_cycle_ = false;
    bool is_closed_ = false;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
