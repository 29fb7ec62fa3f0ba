#include "search/sets/way_back.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <stdexcept>

namespace plait::search {

namespace {

/// Takes moves back, one at a time. Each leaves a tuple that an earlier set contains.
class Backtracker {
public:
    Backtracker(Tuple tuple, const Levels& levels, Diagrams& diagrams, MoveTable& table,
                SetStepper& stepper)
        : levels_(levels),
          diagrams_(diagrams),
          table_(table),
          stepper_(stepper),
          tuple_(std::move(tuple)) {}

    std::vector<Link> run(const Waves& waves, WaveId id) {
        stepper_.open(waves[id].memory);
        while (true) {
            const Wave& wave = waves[id];
            undo_silent_moves(wave.arrived);
            const Arrival* arrival = &waves.arrival(wave.arrival);
            while (!diagrams_.contains(arrival->tuples, tuple_)) {
                arrival = &waves.arrival(arrival->earlier);
            }
            if (id = arrival->from; id == none) {
                return {links_.rbegin(), links_.rend()};
            }
            stepper_.open(waves[id].memory);
            undo_loud_move(waves[id].closed, wave.memory);
        }
    }

private:
    /// A move, and the tuples below its level in which it can be taken.
    struct Cause {
        SetMove move;
        SetId part;
    };

    /// False, and nothing changes, if the move leads to the tuple from none of `part`.
    bool undo(const Cause& cause, Level level) {
        Tuple before = tuple_;
        for (const auto [changed, label] : table_.settings(cause.move.effects)) {
            if (tuple_[changed] != label) {
                return false;
            }
            before[changed] = any_label;
        }
        if (!diagrams_.complete(cause.part, before)) {
            return false;
        }
        tuple_ = std::move(before);
        tuple_[level] = cause.move.from;
        links_.push_back(link_of(cause.move));
        return true;
    }

    /// Those of the set's first thread that lead to this memory, by the label that they lead to.
    std::multimap<Label, Cause> causes(SetId set, MemoryId memory) {
        std::multimap<Label, Cause> found;
        for (const Edge& edge : diagrams_.edges(set)) {
            table_.for_each_case(edge, [&](const Options& options, SetId part) {
                for (const SetMove& move : options.moves.of(table_.moves())) {
                    if (move.memory == memory) {
                        found.insert({move.to, {move, part}});
                    }
                }
            });
        }
        return found;
    }

    void undo_loud_move(SetId set, MemoryId memory) {
        for (; set > unit_set; set = diagrams_.rest(set, tuple_[diagrams_.level(set)])) {
            const Level level = diagrams_.level(set);
            if (!levels_.is_thread(level)) {
                continue;
            }
            for (const auto& [to, cause] : causes(set, memory)) {
                if (to == tuple_[level] && undo(cause, level)) {
                    return;
                }
            }
        }
        throw std::logic_error("no move leads to a tuple of a wave");
    }

    /// The tuple is in the closure of `set`, and ends up in `set`.
    void undo_silent_moves(SetId set) {
        while (!diagrams_.contains(set, tuple_)) {
            const Level level = diagrams_.level(set);
            if (levels_.is_thread(level) && !is_left_to_lower_threads(set, tuple_[level])) {
                const auto silent = causes(stepper_.close(set), table_.memory());
                while (const std::optional<Cause> cause = undo_lone_moves(set, silent)) {
                    undo_silent_moves(table_.apply(cause->move, cause->part));
                    undo(*cause, level);
                }
            }
            set = diagrams_.rest(set, tuple_[level]);
        }
    }

    bool is_left_to_lower_threads(SetId set, Label label) {
        return diagrams_.contains(stepper_.close(diagrams_.rest(set, label)), tuple_);
    }

    /// Goes back, breadth-first, by moves that touch no lower level: to a label that the set has,
    /// or else to one that another kind of move leads to, which it returns. Those are on no cycle.
    std::optional<Cause> undo_lone_moves(SetId set, const std::multimap<Label, Cause>& silent) {
        const Level level = diagrams_.level(set);
        std::map<Label, const SetMove*> onwards{{tuple_[level], nullptr}};
        const auto go_back_to = [&](Label label) {
            const std::size_t later = links_.size();
            for (const SetMove* move = onwards[label]; move != nullptr; move = onwards[move->to]) {
                links_.push_back(link_of(*move));
            }
            std::ranges::reverse(std::span(links_).subspan(later));
            tuple_[level] = label;
        };
        for (std::deque<Label> queue{tuple_[level]}; !queue.empty(); queue.pop_front()) {
            const Label label = queue.front();
            if (is_left_to_lower_threads(set, label)) {
                go_back_to(label);
                return std::nullopt;
            }
            for (auto [each, end] = silent.equal_range(label); each != end; ++each) {
                const auto& [move, part] = each->second;
                if (!diagrams_.contains(stepper_.close(table_.apply(move, part)), tuple_)) {
                    continue;
                }
                if (move.touches_lower_levels()) {
                    go_back_to(label);
                    return each->second;
                }
                if (onwards.emplace(move.from, &move).second) {
                    queue.push_back(move.from);
                }
            }
        }
        throw std::logic_error("no silent move leads to a tuple of a closure");
    }

    const Levels& levels_;
    Diagrams& diagrams_;
    MoveTable& table_;
    SetStepper& stepper_;
    Tuple tuple_;
    /// The last move first.
    std::vector<Link> links_;
};

}  // namespace

std::vector<Link> way_to(Tuple tuple, WaveId wave, const Waves& waves, const Levels& levels,
                         Diagrams& diagrams, MoveTable& table, SetStepper& stepper) {
    return Backtracker(std::move(tuple), levels, diagrams, table, stepper).run(waves, wave);
}

}  // namespace plait::search
