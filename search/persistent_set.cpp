#include "search/persistent_set.hpp"

namespace plait::search {

PersistentSet::PersistentSet(const Program& program, const Locals& locals, Machine& machine)
    : program_(program),
      locals_(locals),
      machine_(machine),
      dependence_(program),
      first_of_class_(program.classes.size(), none) {}

void PersistentSet::add_vertex(std::uint32_t group, bool commits, StepId step) {
    const LocalId local = machine_.state().groups[group].local;
    const ClassId class_id = locals_[local].class_id;
    const auto id = static_cast<std::uint32_t>(vertices_.size());
    vertices_.push_back(
        {{local, commits}, group, class_id, step, std::exchange(first_of_class_[class_id], id)});
}

const std::vector<Actor>& PersistentSet::choose() {
    for (const Vertex& vertex : vertices_) {
        first_of_class_[vertex.class_id] = none;
    }
    vertices_.clear();
    stack_.clear();
    chosen_.clear();
    visited_ = 0;
    can_move_ = is_closed_ = may_cycle_ = false;
    const std::vector<Group>& groups = machine_.state().groups;
    const bool has_cycles = program_.problem.has_cycles;
    for (std::uint32_t group = 0; group < groups.size(); ++group) {
        const LocalId id = groups[group].local;
        const Local& local = locals_[id];
        if (local.status == Status::running) {
            add_vertex(group, false, has_cycles ? local.floor : local.step);
        }
        if (local.buffered != 0) {
            const Code& code = program_.classes[local.class_id].code;
            const StepId oldest = code.instructions[locals_.buffer(id)[0]].step;
            add_vertex(group, true,
                       has_cycles ? program_.classes[local.class_id].floor[oldest] : oldest);
        }
    }
    // Starting from the same class each time lets one cluster of threads finish before the next
    // begins. The main thread mostly waits, so it comes last.
    // Threads of one class that only read old stores are independent too, so the furthest goes on.
    const bool is_weak = program_.problem.is_weak();
    const auto first = std::ranges::min_element(vertices_, {}, [is_weak](const Vertex& vertex) {
        return std::pair(vertex.class_id - 1, is_weak ? ~vertex.step : 0);
    });
    if (first != vertices_.end()) {
        visit(static_cast<std::uint32_t>(first - vertices_.begin()));
    }
    for (const bool is_main : {false, true}) {
        for (std::uint32_t id = 0; id < vertices_.size() && !is_closed_; ++id) {
            if (vertices_[id].index == none && (vertices_[id].class_id == 0) == is_main) {
                visit(id);
            }
        }
    }
    return chosen_;
}

inline void PersistentSet::follow(std::uint32_t from, Prefix prefix) {
    for (std::uint32_t id = first_of_class_[prefix.class_id]; id != none && !is_closed_;
         id = vertices_[id].next_of_class) {
        const Vertex& other = vertices_[id];
        ++work_;
        if (other.step > prefix.last) {
            continue;
        }
        if (other.index == none) {
            visit(id);
        }
        if (!other.is_done) {
            vertices_[from].low = std::min(vertices_[from].low, other.low);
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
    actor.transition =
        actor.commits ? machine_.commit(actor.local) : machine_.transition_of(vertex.group);
    if (actor.transition.waits_for != none) {
        follow(id, {actor.transition.waits_for, none});
    }
    // Once every vertex is seen and this one leads back to the first, more edges change nothing.
    const auto is_settled = [&] {
        return is_closed_ || (visited_ == vertices_.size() && vertex.low == 0);
    };
    const std::size_t accesses = machine_.accesses(actor.transition).size();
    for (std::size_t index = 0; index < accesses && !is_settled(); ++index) {
        for (const Prefix& conflict :
             dependence_.of(vertex.class_id, machine_.accesses(actor.transition)[index])) {
            follow(id, conflict);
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
        for (const Outcome& outcome : machine_.outcomes(member.actor.transition)) {
            can_move_ |= outcome.result == Result::moves && !outcome.lags;
            may_cycle_ |= outcome.lap == Lap::again || outcome.laps != 0;
        }
    }
    is_closed_ = can_move_ && !may_cycle_ && program_.reductions.independence;
}

}  // namespace plait::search
