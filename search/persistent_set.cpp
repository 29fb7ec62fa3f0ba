#include "search/persistent_set.hpp"

namespace plait::search {

PersistentSet::PersistentSet(const Program& program, const Locals& locals, Machine& machine)
    : program_(program),
      locals_(locals),
      machine_(machine),
      rivals_(program),
      first_of_role_(program.roles.size(), none) {}

void PersistentSet::add_vertex(LocalId local, bool commits, StepId step) {
    const RoleId role = locals_[local].role;
    const auto id = static_cast<std::uint32_t>(vertices_.size());
    vertices_.push_back({{local, commits}, role, step, std::exchange(first_of_role_[role], id)});
}

const std::vector<Actor>& PersistentSet::choose() {
    for (const Vertex& vertex : vertices_) {
        first_of_role_[vertex.role] = none;
    }
    vertices_.clear();
    stack_.clear();
    chosen_.clear();
    visited_ = 0;
    stuck_ = 0;
    are_all_stuck_ = true;
    can_move_ = is_closed_ = may_cycle_ = false;
    for (const Group& group : machine_.state().groups) {
        const Local& local = locals_[group.local];
        if (local.status == Status::running) {
            add_vertex(group.local, false, local.step);
        }
        if (local.buffered != 0) {
            const Code& code = program_.roles[local.role].code;
            add_vertex(group.local, true, code.instructions[locals_.buffer(group.local)[0]].step);
        }
    }
    // Starting from the same role each time lets one cluster of threads finish before the next
    // begins. The main thread mostly waits, so it comes last.
    const auto first = std::ranges::min_element(
        vertices_, {}, [](const Vertex& vertex) { return vertex.role - 1; });
    if (first != vertices_.end()) {
        visit(static_cast<std::uint32_t>(first - vertices_.begin()));
    }
    for (const bool is_main : {false, true}) {
        for (std::uint32_t id = 0; id < vertices_.size() && !is_closed_; ++id) {
            if (vertices_[id].index == none && (vertices_[id].role == 0) == is_main) {
                visit(id);
            }
        }
    }
    return chosen_;
}

inline void PersistentSet::follow(std::uint32_t from, Reach reach) {
    for (std::uint32_t id = first_of_role_[reach.role]; id != none && !is_closed_;
         id = vertices_[id].next_of_role) {
        const Vertex& rival = vertices_[id];
        ++work_;
        if (rival.step > reach.last) {
            continue;
        }
        if (rival.index == none) {
            visit(id);
        }
        if (!rival.is_done) {
            vertices_[from].low = std::min(vertices_[from].low, rival.low);
        }
    }
}

/// Tarjan's algorithm, up to the first component that can move. What that component leads to is in
/// the components before it.
void PersistentSet::visit(std::uint32_t id) {
    Vertex& vertex = vertices_[id];
    vertex.index = vertex.low = visited_++;
    stack_.push_back(id);
    Actor& actor = vertex.actor;
    actor.turn = actor.commits ? machine_.commit(actor.local) : machine_.run(actor.local);
    if (actor.turn.waits_for != none) {
        follow(id, {actor.turn.waits_for, none});
    }
    // Once every vertex is seen and this one leads back to the first, more edges change nothing.
    const auto is_settled = [&] {
        return is_closed_ || (visited_ == vertices_.size() && vertex.low == 0);
    };
    const std::size_t contacts = machine_.contacts(actor.turn).size();
    for (std::size_t index = 0; index < contacts && !is_settled(); ++index) {
        for (const Reach& rival : rivals_.of(vertex.role, machine_.contacts(actor.turn)[index])) {
            follow(id, rival);
        }
    }
    if (is_closed_ || vertex.low != vertex.index) {
        return;
    }
    while (!vertex.is_done) {
        Vertex& member = vertices_[stack_.back()];
        stack_.pop_back();
        member.is_done = true;
        chosen_.push_back(member.actor);
        for (const Outcome& outcome : machine_.outcomes(member.actor.turn)) {
            can_move_ |= outcome.result == Result::moves;
            may_cycle_ |= outcome.lap == Lap::again;
            are_all_stuck_ &= outcome.result == Result::stutters;
        }
    }
    stuck_ = are_all_stuck_ ? chosen_.size() : stuck_;
    is_closed_ = can_move_ && !may_cycle_ && program_.reductions.independence;
}

}  // namespace plait::search
