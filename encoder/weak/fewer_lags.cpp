#include "encoder/weak/fewer_lags.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "encoder/weak/witnessed_execution.hpp"

namespace plait::encoder {

namespace {

class Reordering {
public:
    Reordering(const Problem& problem, std::span<const Move> moves)
        : problem_(problem),
          moves_(moves),
          execution_(problem, moves),
          coherence_(execution_.events) {
        for (std::size_t move = 0; move < moves.size(); ++move) {
            add_move(move);
        }
        for (axioms::Index event = 0; event < execution_.events.size(); ++event) {
            add_coherence(event);
        }
    }

    std::vector<Move> run() {
        for (UnitId unit = 0; unit < units_.size(); ++unit) {
            if (units_[unit].waits == 0) {
                ready_.insert(unit);
            }
        }
        for (UnitId first = 0; first < units_.size();) {
            if (units_[first].is_done) {
                ++first;
            } else {
                take(ready_.empty() ? unit_on_cycle(first)
                                    : ready_.extract(ready_.begin()).value());
            }
        }
        return std::move(result_);
    }

private:
    using UnitId = std::uint32_t;

    /// The moves of one event, and what the thread then does alone.
    struct Unit {
        std::vector<std::size_t> moves = {};
        /// The units that must come before it, and those that would lag if they did not.
        std::vector<UnitId> needs = {};
        std::vector<UnitId> prefers = {};
        std::vector<UnitId> followers = {};
        std::size_t waits = 0;
        bool is_done = false;
    };

    enum class Resource : std::uint8_t { thread, cell, mutex, round, location, latest_store };

    /// Its readers may be taken in any order between two writers.
    struct Users {
        UnitId writer = none;
        std::vector<UnitId> readers = {};
    };

    void order(UnitId first, UnitId second, std::vector<UnitId> Unit::* how) {
        if (first != none && first != second) {
            (units_[second].*how).push_back(first);
            units_[first].followers.push_back(second);
            ++units_[second].waits;
        }
    }

    void use(Resource resource, std::uint32_t which, bool writes) {
        const UnitId unit = unit_of_.back();
        Users& users = users_[{resource, which}];
        order(users.writer, unit, &Unit::needs);
        if (!writes) {
            users.readers.push_back(unit);
            return;
        }
        for (const UnitId reader : std::exchange(users, {unit}).readers) {
            order(reader, unit, &Unit::needs);
        }
    }

    bool begins_unit(std::size_t index) const {
        if (index == 0 || moves_[index - 1].step.thread != moves_[index].step.thread) {
            return true;
        }
        const Step& step = problem_[moves_[index].step];
        const Step& previous = problem_[moves_[index - 1].step];
        return previous.kind == StepKind::back_edge || previous.node != step.node;
    }

    bool may_lag(const Move& move) const {
        const Step& step = problem_[move.step];
        return step.contends() && (problem_.locations[step.location].is_free ||
                                   (step.exposure == Exposure::lagging && !move.writes));
    }

    void use_cell(const Step& step, CellId cell, bool writes) {
        const std::uint32_t location = problem_.cells[cell].location;
        if (location == none) {
            use(Resource::cell, cell, writes);
        } else if (!step.contends() || location != step.location) {
            use(Resource::location, location, true);
        }
    }

    void add_move(std::size_t index) {
        const Move& move = moves_[index];
        const Step& step = problem_[move.step];
        if (begins_unit(index)) {
            units_.emplace_back();
        }
        unit_of_.push_back(static_cast<UnitId>(units_.size() - 1));
        units_.back().moves.push_back(index);
        use(Resource::thread, move.step.thread, true);
        if (step.kind == StepKind::create || step.kind == StepKind::join) {
            use(Resource::thread, step.target, true);
        } else if (step.kind == StepKind::lock || step.kind == StepKind::unlock) {
            use(Resource::mutex, step.target, true);
        } else if (step.kind == StepKind::arrive || step.kind == StepKind::leave) {
            use(Resource::round, step.target, step.kind == StepKind::arrive);
        }
        for (const Read& read : step.reads) {
            use_cell(step, read.cell, false);
        }
        for (const Write& write : step.writes) {
            use_cell(step, write.cell, true);
        }
        for (const std::uint32_t location : step.overwrites) {
            use(Resource::location, location, true);
        }
        if (step.location != none) {
            use(Resource::location, step.location, !step.contends());
        }
        if (step.contends() && !may_lag(move)) {
            use(Resource::latest_store, step.location, true);
        }
    }

    UnitId unit_of_event(axioms::Index event) const {
        return event != axioms::nothing ? unit_of_[execution_.move_of[event]] : none;
    }

    void add_coherence(axioms::Index event) {
        if (!execution_.events[event].is_access()) {
            return;
        }
        const UnitId unit = unit_of_event(event);
        if (execution_.events[event].reads) {
            order(unit_of_event(coherence_.source(event)), unit, &Unit::needs);
        }
        if (const UnitId next = unit_of_event(coherence_.next_store(event)); next != none) {
            order(unit, next, &Unit::prefers);
        }
    }

    /// Goes back along what units wait for, to one on a cycle that needs nothing more.
    UnitId unit_on_cycle(UnitId unit) const {
        const auto is_open = [this](UnitId other) { return !units_[other].is_done; };
        for (std::set<UnitId> seen;;) {
            const Unit& at = units_[unit];
            if (const auto needed = std::ranges::find_if(at.needs, is_open);
                needed != at.needs.end()) {
                unit = *needed;
            } else if (seen.insert(unit).second) {
                unit = *std::ranges::find_if(at.prefers, is_open);
            } else {
                return unit;
            }
        }
    }

    void take(UnitId unit) {
        units_[unit].is_done = true;
        for (const std::size_t move : units_[unit].moves) {
            result_.push_back(moves_[move]);
            const auto events = std::ranges::equal_range(execution_.move_of, move);
            for (auto event = events.begin(); event != events.end(); ++event) {
                place(static_cast<axioms::Index>(event - execution_.move_of.begin()));
            }
        }
        for (const UnitId follower : units_[unit].followers) {
            if (--units_[follower].waits == 0 && !units_[follower].is_done) {
                ready_.insert(follower);
            }
        }
    }

    /// The event is of the latest move of the result.
    void place(axioms::Index event) {
        if (!execution_.events[event].is_access()) {
            return;
        }
        std::vector<std::uint32_t>& ranks = ranks_[coherence_.location(event)];
        const auto later = std::ranges::upper_bound(ranks, coherence_.rank(event));
        result_.back().lag = static_cast<std::uint32_t>(ranks.end() - later);
        if (execution_.events[event].writes) {
            ranks.insert(later, coherence_.rank(event));
        }
    }

    const Problem& problem_;
    std::span<const Move> moves_;
    WitnessedExecution execution_;
    axioms::Coherence coherence_;
    std::vector<Unit> units_;
    /// By move.
    std::vector<UnitId> unit_of_;
    std::map<std::pair<Resource, std::uint32_t>, Users> users_;

    std::set<UnitId> ready_;
    /// By location: those of the stores that have been taken, in order.
    std::map<std::uint32_t, std::vector<std::uint32_t>> ranks_;
    std::vector<Move> result_;
};

}  // namespace

std::vector<Move> with_fewer_lags(const Problem& problem, const Witness& witness) {
    if (std::ranges::none_of(witness.moves, &Move::lag)) {
        return witness.moves;
    }
    // Two accesses that race are only next, and have to stay last.
    const bool ends_in_race = std::ranges::any_of(problem.races, [&](const RaceGoal& race) {
        return std::ranges::count(witness.goals, race.goal) > 0;
    });
    const auto racers = witness.moves.end() - (ends_in_race ? 2 : 0);
    std::vector<Move> moves = Reordering(problem, {witness.moves.begin(), racers}).run();
    moves.insert(moves.end(), racers, witness.moves.end());
    return moves;
}

}  // namespace plait::encoder
