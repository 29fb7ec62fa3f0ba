#include "search/sets/set_traps.hpp"

#include <algorithm>

namespace plait::search {

SetTraps::SetTraps(const Program& program, const Locals& locals, const Levels& levels,
                   Diagrams& diagrams, MoveTable& table, SetStepper& stepper)
    : program_(program),
      locals_(locals),
      levels_(levels),
      diagrams_(diagrams),
      table_(table),
      stepper_(stepper) {}

bool SetTraps::escapes(const SetMove& move) const {
    const Outcome& outcome = table_.outcome_of(move);
    const Local& from = locals_[move.from];
    const Code& code = program_.classes[from.class_id].code;
    return table_.is_usable(move) &&
           (locals_[outcome.to].rank != from.rank || outcome.births.first != outcome.births.end ||
            (outcome.laps != 0 && code.blocks[outcome.back_edge].may_spin));
}

/// Beside a thread that has stopped nothing is stuck, and threads that are all blocked are a goal
/// of their own.
void SetTraps::add(SetId tuples) {
    const SetId staying = stepper_.where_all(tuples, [this](Label label, const Options& options) {
        return (!is_local(label) || locals_[label].status != Status::stopped) &&
               std::ranges::none_of(options.moves.of(table_.moves()),
                                    [this](const SetMove& move) { return escapes(move); });
    });
    const std::uint32_t first = count(moves_);
    std::vector<LocalId> movers;
    for (const SetMove& move : table_.moves()) {
        movers.push_back(move.from);
        if (staying != empty_set && table_.is_usable(move) && !move.touches_lower_levels()) {
            moves_.push_back(
                {move.memory, levels_.of_class[locals_[move.from].class_id], move.from, move.to});
        }
    }
    std::ranges::sort(movers);
    work_ += 4 * movers.size();
    doubtful_.resize(table_.memory_count());
    doubtful_[table_.memory()] = stepper_.where_some(staying, [&](LocalId local) {
        // A join that can be made has escaped.
        const Local& at = locals_[local];
        return std::ranges::binary_search(movers, local) &&
               (at.buffered != 0 ||
                program_.classes[at.class_id].code.blocks[at.step].kind != StepKind::join);
    });
    if (doubtful_[table_.memory()] == empty_set) {
        moves_.resize(first);
        return;
    }
    std::ranges::sort(std::span(moves_).subspan(first), {},
                      [](const InnerMove& move) { return std::pair(move.memory, move.level); });
    doubts_.push_back({table_.memory(), {first, count(moves_)}});
}

/// The tuples of `set` which each of these moves, all of one thread and to one memory, either
/// cannot be taken in or leads into `doubtful`.
SetId SetTraps::keep(SetId set, SetId doubtful, std::span<const InnerMove> moves) {
    if (const auto* known = kept_.find(set); known != nullptr && known->first == doubtful) {
        return known->second;
    }
    const bool is_movers = diagrams_.level(set) == moves[0].level;
    const SetId kept = diagrams_.rebuild(set, [&](const Edge& edge) {
        work_ += 2 + moves.size() / 2;
        if (!is_movers) {
            return keep(edge.rest, diagrams_.rest(doubtful, edge.label), moves);
        }
        SetId rest = edge.rest;
        for (const InnerMove& move : moves) {
            if (move.from == edge.label) {
                rest = diagrams_.intersect(rest, diagrams_.rest(doubtful, move.to));
            }
        }
        return rest;
    });
    return kept_.note(set, {doubtful, kept}).second;
}

/// Later memories are nearer to the end, so a sweep begins with those.
SetTraps::Progress SetTraps::advance() {
    if (doubts_.empty()) {
        doubts_.assign(left_.rbegin(), left_.rend());
        left_.clear();
        return doubts_.empty()                     ? Progress::all_free
               : !std::exchange(has_freed_, false) ? Progress::some_not_free
                                                   : Progress::unfinished;
    }
    const Doubt doubt = doubts_.back();
    doubts_.pop_back();
    SetId& tuples = doubtful_[doubt.memory];
    const SetId before = tuples;
    for (auto rest = doubt.moves.of(moves_); !rest.empty() && tuples != empty_set;) {
        const std::span same(rest.begin(), std::ranges::find_if(rest, [&](const InnerMove& move) {
                                 return move.memory != rest[0].memory ||
                                        move.level != rest[0].level;
                             }));
        rest = rest.subspan(same.size());
        kept_.clear();
        tuples = keep(tuples, doubtful_[same[0].memory], same);
    }
    has_freed_ |= tuples != before;
    if (tuples != empty_set) {
        left_.push_back(doubt);
    }
    return Progress::unfinished;
}

std::size_t SetTraps::bytes() const {
    return doubtful_.size() * sizeof(SetId) + moves_.capacity() * sizeof(InnerMove) + kept_.bytes();
}

}  // namespace plait::search
