#include "search/sets/set_search.hpp"

#include <algorithm>
#include <map>

#include "search/sets/way_back.hpp"

namespace plait::search {

namespace {

struct ClosureTakesLong {};

/// A tuple tells all threads apart, and a memory does not say where they are.
Reductions suited_to_sets(Reductions reductions) {
    reductions.symmetry = reductions.one_reader = reductions.dead_cells = reductions.shifts = false;
    reductions.counted_sleepers = false;
    return reductions;
}

}  // namespace

/// It gets half of the bytes, since its tables are held twice while they grow.
SetSearch::SetSearch(const Problem& problem, const Reductions& reductions,
                     const Relaxation& relaxation, std::size_t most_bytes)
    : Search(problem, suited_to_sets(reductions), relaxation, {.bytes = most_bytes / 2}),
      levels_(program_),
      table_(program_, locals_, pages_, levels_, diagrams_),
      stepper_(locals_, levels_, diagrams_, table_),
      races_(levels_, diagrams_, table_),
      traps_(program_, locals_, levels_, diagrams_, table_, stepper_),
      is_reached_(problem.goals.size()) {
    if (program_.merges_clocks) {
        clocks_.emplace(program_, locals_, clock_layout_, levels_, diagrams_, table_);
    }
    stepper_.set_poll([this] {
        check_memory();
        if (own_work() > closure_deadline_) {
            throw ClosureTakesLong{};
        }
    });
    waves_.send(diagrams_, none,
                {MoveTable::first_memory, diagrams_.singleton(table_.first_tuple())}, false);
}

std::uint64_t SetSearch::own_work() const {
    return diagrams_.work() + table_.work() + stepper_.work() + races_.work() + traps_.work() +
           (clocks_ ? clocks_->work() : 0);
}

std::size_t SetSearch::own_bytes() const {
    return diagrams_.bytes() + table_.bytes() + stepper_.bytes() + waves_.bytes() + races_.bytes() +
           traps_.bytes() + lowest_ranks_.bytes() + sizes_.bytes() +
           (clocks_ ? clocks_->bytes() : 0);
}

std::set<SharedVariable> SetSearch::doubtful_marks() const {
    return clocks_ ? clocks_->doubtful_marks() : std::set<SharedVariable>{};
}

std::uint64_t SetSearch::lowest_rank(SetId set) {
    const Level level = diagrams_.level(set);
    if (!levels_.leads_to_threads(level)) {
        return 0;
    }
    if (const std::uint64_t* known = lowest_ranks_.find(set)) {
        return *known;
    }
    std::uint64_t lowest = no_rank;
    for (const auto [label, rest] : diagrams_.edges(set)) {
        const std::uint64_t own = !levels_.is_thread(level) || label == unborn ? 0
                                  : label == gone ? final_rank(levels_.class_at[level])
                                                  : locals_[label].rank;
        lowest = std::min(lowest, own + lowest_rank(rest));
    }
    return lowest_ranks_.note(set, lowest);
}

std::uint64_t SetSearch::frontier_rank() {
    return waves_.is_down_to_selections() ? selecting_rank : lowest_rank(waves_.next().arrived);
}

bool SetSearch::advance(bool /*in_parallel*/) {
    check_memory();
    for (const std::uint64_t end = own_work() + round_work;
         own_work() < end && reached_goals_.empty();) {
        if (!step()) {
            return false;
        }
    }
    return true;
}

bool SetSearch::step() {
    switch (phase_) {
        case Phase::reaching:
            if (waves_.has_next()) {
                take_wave();
                return true;
            }
            phase_ = Phase::surveying;
            return !has_reached_goal_ && (clocks_ || program_.problem.has_cycles);
        case Phase::surveying:
            if (surveyed_ < waves_.visited().size()) {
                survey(surveyed_++);
            } else {
                phase_ = Phase::freeing;
            }
            return true;
        case Phase::freeing:
            if (const auto progress = traps_.advance(); progress == SetTraps::Progress::all_free) {
                phase_ = Phase::clocking;
            } else if (progress == SetTraps::Progress::some_not_free) {
                // Which of them are livelocks, only the search in layers can tell.
                throw Unsuited{};
            }
            return true;
        case Phase::clocking: break;
    }
    return clocks_ && clocks_->advance();
}

void SetSearch::survey(MemoryId memory) {
    const SetId tuples = waves_.visited()[memory];
    if (tuples == empty_set || table_.has_selection(memory)) {
        return;
    }
    stepper_.open(memory);
    if (clocks_) {
        clocks_->add(tuples);
    }
    if (program_.problem.has_cycles) {
        traps_.add(tuples);
    }
}

/// An access is selected only to find a race with it, so some thread must be able to look at its
/// marks.
SetId SetSearch::where_selection_matters(SetId set) {
    std::vector<StepId> looks_before(program_.classes.size());
    for (const SharedVariable variable : pages_.variables()) {
        if (program_.is_mark(variable) && table_.machine().value_of(variable) != 0) {
            for (const auto [reader, last] : program_.readers[variable]) {
                looks_before[reader] = std::max(looks_before[reader], last + 1);
            }
        }
    }
    return stepper_.where_some(set, [&](LocalId id) {
        const Local& local = locals_[id];
        return local.may_race && local.floor < looks_before[local.class_id];
    });
}

/// Empty if that took as much work as all before it. The other provers then get their turn, and the
/// next attempt may take twice as much.
std::optional<SetId> SetSearch::close(const Wave& wave) {
    stepper_.open(wave.memory);
    const SetId arrived = table_.has_selection(wave.memory) && program_.drops_dead_selections()
                              ? where_selection_matters(wave.arrived)
                              : wave.arrived;
    constexpr std::uint64_t least_patience = 100 * round_work;
    closure_deadline_ = 2 * own_work() + least_patience;
    const std::size_t earlier_locals = locals_.size();
    std::optional<SetId> closed;
    try {
        closed = stepper_.close(arrived);
    } catch (const ClosureTakesLong&) {
        // So many local states with one memory come from a cycle that counts. Layers limit those.
        constexpr std::size_t most_new_locals = 1 << 16;
        if (program_.problem.has_cycles && locals_.size() - earlier_locals > most_new_locals) {
            throw Unsuited{};
        }
    }
    closure_deadline_ = no_rank;
    return closed;
}

void SetSearch::take_wave() {
    const std::optional<SetId> closed = close(waves_.next());
    const WaveId id = closed ? waves_.finish(diagrams_, *closed) : none;
    if (id == none) {
        return;
    }
    for (const Image& image : stepper_.images(*closed)) {
        waves_.send(diagrams_, id, image, table_.has_selection(image.memory));
    }
    look_for_goals(id);
    require_gain(id);
}

double SetSearch::size_of(SetId set) {
    if (set <= unit_set) {
        return set;
    }
    if (const double* known = sizes_.find(set)) {
        return *known;
    }
    double size = 0;
    for (const Edge& edge : diagrams_.edges(set)) {
        size += size_of(edge.rest);
    }
    return sizes_.note(set, size);
}

/// A wave costs as much as several states, so it has to stand for more.
void SetSearch::require_gain(WaveId id) {
    constexpr WaveId sampling = 64;
    constexpr WaveId trial_waves = 4096;
    constexpr double least_tuples = 6;
    if (id % sampling == 0) {
        tuples_ += sampling * size_of(waves_[id].closed);
        if (id >= trial_waves && tuples_ < least_tuples * id) {
            throw Unsuited{};
        }
    }
}

std::vector<Link> SetSearch::way_to(WaveId id, const Tuple& tuple) {
    has_reached_goal_ = true;
    return search::way_to(tuple, id, waves_, levels_, diagrams_, table_, stepper_);
}

/// Finding a way opens other memories, so all tuples are picked first.
void SetSearch::look_for_goals(WaveId id) {
    const SetId set = waves_[id].closed;
    std::vector<std::pair<SetMove, Tuple>> steps;
    for (const SetMove& move : table_.goal_moves()) {
        const ClassId class_id = locals_[move.from].class_id;
        const GoalId goal = program_.problem[{class_id, move.to}].target;
        if (!is_reached_[goal]) {
            is_reached_[goal] = true;
            Tuple& tuple =
                steps.emplace_back(move, Tuple(levels_.class_at.size(), any_label)).second;
            tuple[levels_.of_class[class_id]] = move.from;
            for (const auto [level, label] : table_.settings(move.guards)) {
                tuple[level] = label;
            }
            diagrams_.complete(set, tuple);
        }
    }
    const auto races = races_.find(set, locals_, is_reached_);
    if (const std::optional<Tuple> stuck = find_stuck_threads(set)) {
        is_reached_[program_.problem.deadlock] = true;
        reached_goals_.push_back(
            {.link = {}, .goal = program_.problem.deadlock, .way = way_to(id, *stuck)});
    }
    for (const auto& [move, tuple] : steps) {
        reached_goals_.push_back(
            {.link = link_of(move), .step = move.to, .way = way_to(id, tuple)});
    }
    for (const auto& [goal, tuple] : races) {
        is_reached_[goal] = true;
        report_races(id, tuple);
    }
}

/// The race that the tuple was picked for may lie behind another one.
void SetSearch::report_races(WaveId id, const Tuple& tuple) {
    const std::vector<Link> way = way_to(id, tuple);
    stepper_.open(waves_[id].memory);
    machine().load(table_.whole_state(tuple));
    NextRaces next_races(program_, locals_, machine());
    const std::vector<bool> none_reached(is_reached_.size());
    const std::vector<NextRaces::Race> races = next_races.find(none_reached);
    if (races.empty()) {
        throw Unsuited{};
    }
    std::set<GoalId> reported;
    for (const auto& [goal, first, second] : races) {
        if (reported.insert(goal).second) {
            reached_goals_.push_back(
                {.link = {}, .goal = goal, .racers = {first, second}, .way = way});
        }
    }
}

/// As in `Expander::look_for_deadlock`; but here a thread parks whenever it can.
std::optional<Tuple> SetSearch::find_stuck_threads(SetId set) {
    const GoalId goal = program_.problem.deadlock;
    if (goal == none || is_reached_[goal] || table_.has_selection(table_.memory())) {
        return std::nullopt;
    }
    std::map<LocalId, bool> spins;
    const auto is_stuck = [&](Label label, const Options& options) {
        const Status status = is_local(label) ? locals_[label].status : Status::ended;
        if (options.can_act || status != Status::parked) {
            return !options.can_act && status != Status::stopped;
        }
        const auto [entry, fresh] = spins.try_emplace(label);
        return fresh ? entry->second = table_.machine().spin(label).has_value() : entry->second;
    };
    const SetId stuck = stepper_.where_some(stepper_.where_all(set, is_stuck), [this](LocalId id) {
        const Local& local = locals_[id];
        return local.status != Status::ended &&
               !program_.problem[{local.class_id, local.step}].known_wait;
    });
    Tuple tuple(levels_.class_at.size(), any_label);
    return diagrams_.complete(stuck, tuple) ? std::optional(tuple) : std::nullopt;
}

}  // namespace plait::search
