#include "search/sets/move_table.hpp"

namespace plait::search {

namespace {

// In instructions of the machine.
constexpr std::uint64_t work_per_opening = 20;
constexpr std::uint64_t work_per_move = 5;
constexpr std::uint64_t work_per_memory = 20;
constexpr std::uint64_t work_per_split = 25;

}  // namespace

MoveTable::MoveTable(Program& program, Locals& locals, Pages& pages, const Levels& levels,
                     Diagrams& diagrams)
    : program_(program),
      locals_(locals),
      levels_(levels),
      diagrams_(diagrams),
      machine_(program, locals, pages),
      packer_(program, locals, pages) {
    state_.pages.assign(pages.initial().begin(), pages.initial().end());
    memories_.insert(packer_.pack_rewritten(state_, {}));
}

Tuple MoveTable::first_tuple() {
    Tuple tuple;
    for (const SharedVariable record : levels_.record_at) {
        tuple.push_back(record != none ? label_for(program_.initial[record]) : unborn);
    }
    tuple[0] = machine_.first_local();
    return tuple;
}

void MoveTable::open(MemoryId memory) {
    constexpr std::size_t most_splits = 1 << 16;
    work_ += work_per_opening;
    memory_ = memory;
    ++opening_;
    machine_.load(memories_[memory]);
    state_.unpack(memories_[memory]);
    cases_.clear();
    at_rest_.clear();
    options_.clear();
    moves_.clear();
    goal_moves_.clear();
    settings_.clear();
    next_accesses_.clear();
    if (splits_.size() > most_splits) {
        splits_.clear();
        parts_.clear();
    }
}

const MoveTable::Entry& MoveTable::add_entry(LocalId local) {
    const Local from = locals_[local];
    Entry entry{opening_};
    entry.reads_levels =
        from.status == Status::running && !levels_.read_at[from.class_id][from.step].empty();
    if (!entry.reads_levels) {
        entry.options = try_out(local, {});
    }
    if (local >= entries_.size()) {
        entries_.resize(local + local / 2 + 1);
    }
    return entries_[local] = entry;
}

bool MoveTable::is_usable(const SetMove& move) const {
    const Outcome& outcome = outcome_of(move);
    return outcome.is_fair() && outcome.spent == state_.spent && !outcome.is_dead_end;
}

bool MoveTable::gets_further(const SetMove& move) const {
    return is_usable(move) && locals_[outcome_of(move).to].rank != locals_[move.from].rank;
}

SetId MoveTable::where_none_gets_further(SetId set) {
    const Level level = diagrams_.level(set);
    if (!levels_.leads_to_threads(level)) {
        return set;
    }
    if (const SetId* known = at_rest_.find(set)) {
        return *known;
    }
    return at_rest_.note(set, diagrams_.rebuild(set, [&](const Edge& edge) {
        ++work_;
        const Range moves = levels_.is_thread(level) ? entry_of(edge.label).options.moves : Range{};
        return std::ranges::any_of(moves.of(moves_),
                                   [this](const SetMove& move) { return gets_further(move); })
                   ? empty_set
                   : where_none_gets_further(edge.rest);
    }));
}

/// Once nothing that the main thread does can get in another's way, its joins wait until no other
/// thread can get further. That comes about, since ranks have a limit.
MoveTable::Cases MoveTable::split_into_cases(const Edge& edge) {
    const Local from = locals_[edge.label];
    const Few<Level>& read = levels_.read_at[from.class_id][from.step];
    Guards guards;
    Cases cases;
    const bool is_put_off = from.class_id == 0 && levels_.is_thread(read[0]) &&
                            from.floor >= levels_.quiet_from && from.buffered == 0;
    if (const SetId rest = is_put_off ? where_none_gets_further(edge.rest) : edge.rest;
        rest != empty_set) {
        add_cases(edge.label, {read.data(), read.size()}, rest, guards, cases);
    }
    return cases;
}

void MoveTable::add_cases(LocalId local, std::span<const Level> levels, SetId part, Guards& guards,
                          Cases& cases) {
    if (levels.empty()) {
        Few<Word, 4> name{local};
        for (const Setting& guard : guards) {
            name.push_back(guard.label);
        }
        const std::uint32_t number = cases_.insert({name.data(), name.size()});
        if (number == options_.size()) {
            options_.push_back(try_out(local, guards));
        }
        cases.emplace_back(options_[number], part);
        return;
    }
    const Range parts = split(part, levels[0]);
    for (std::uint32_t index = parts.first; index != parts.end; ++index) {
        guards.push_back({levels[0], parts_[index].label});
        add_cases(local, levels.subspan(1), parts_[index].rest, guards, cases);
        guards.pop_back();
    }
}

/// To a join, all that has not ended is alike, and gets `any_label`.
Range MoveTable::split(SetId set, Level level) {
    work_ += work_per_split;
    const std::uint64_t key = std::uint64_t{set} << 32 | level;
    if (const auto known = splits_.find(key); known != splits_.end()) {
        return known->second;
    }
    Few<std::pair<Label, Edge>, 16> sorted;
    for (const Edge& edge : diagrams_.edges(set)) {
        if (diagrams_.level(set) != level) {
            const Range below = split(edge.rest, level);
            for (const Edge& part : below.of(parts_)) {
                sorted.push_back({part.label, {edge.label, part.rest}});
            }
            continue;
        }
        const bool is_told = !levels_.is_thread(level) ||
                             (is_local(edge.label) && locals_[edge.label].status == Status::ended);
        sorted.push_back({is_told ? edge.label : any_label, edge});
    }
    std::ranges::sort(sorted, {},
                      [](const auto& each) { return std::pair(each.first, each.second.label); });
    const std::uint32_t first = count(parts_);
    for (auto next = sorted.begin(); next != sorted.end();) {
        const Label label = next->first;
        const std::size_t begun = diagrams_.begin();
        for (; next != sorted.end() && next->first == label; ++next) {
            diagrams_.add(next->second.label, next->second.rest);
        }
        parts_.push_back({label, diagrams_.finish(diagrams_.level(set), begun)});
    }
    return splits_[key] = {first, count(parts_)};
}

Options MoveTable::try_out(LocalId local, const Guards& guards) {
    Options options{{count(moves_)}};
    const Local from = locals_[local];
    if (from.status == Status::running) {
        LocalId joined = none;
        Few<Content, 2> records;
        for (const auto [level, label] : guards) {
            if (levels_.is_thread(level)) {
                joined = label;
            } else {
                records.push_back({levels_.record_at[level], record_values_[label][0]});
            }
        }
        const Transition transition =
            machine_.run_beside(local, joined, {records.data(), records.size()});
        add_moves({.from = local}, transition, guards, options);
        if (!program_.problem.races.empty()) {
            add_next_accesses(local, transition);
        }
    }
    if (from.buffered != 0) {
        add_moves({.from = local, .commits = true}, machine_.commit(local), guards, options);
    }
    const auto loud =
        std::ranges::partition(std::span(moves_).subspan(options.moves.first),
                               [this](const SetMove& move) { return move.memory == memory_; });
    options.moves.end = count(moves_);
    options.first_loud = options.moves.end - static_cast<std::uint32_t>(loud.size());
    return options;
}

void MoveTable::add_moves(SetMove move, const Transition& transition, const Guards& guards,
                          Options& options) {
    for (move.machine_outcome = transition.outcomes.first;
         move.machine_outcome != transition.outcomes.end; ++move.machine_outcome, ++move.outcome) {
        work_ += work_per_move;
        const Outcome& outcome = outcome_of(move);
        options.can_act |= outcome.result != Result::spends;
        move.guards.first = count(settings_);
        settings_.insert(settings_.end(), guards.begin(), guards.end());
        move.guards.end = move.effects.first = move.effects.end = count(settings_);
        move.to = outcome.to;
        if (outcome.result == Result::goal) {
            goal_moves_.push_back(move);
            continue;
        }
        move.to = locals_.has_left(outcome.to) ? gone : outcome.to;
        add_effects(move, outcome, guards);
        moves_.push_back(move);
    }
}

void MoveTable::add_effects(SetMove& move, const Outcome& outcome, const Guards& guards) {
    const Change change = machine_.change(move.from, outcome);
    for (const auto [level, label] : guards) {
        if (!move.commits && levels_.is_thread(level) &&
            levels_.is_joined_once[levels_.class_at[level]]) {
            settings_.push_back({level, gone});
        }
    }
    for (const auto& [thread, local] : change.births) {
        settings_.push_back({levels_.of_class[thread], local});
    }
    const Local& from = locals_[move.from];
    const auto expired = Range{from.expired, locals_[outcome.to].expired}.of(
        program_.classes[from.class_id].expiries);
    // Only the main thread reads records, so one is dead once that is past its last read.
    for (const auto& [step, variable] : expired) {
        if (from.class_id == 0 && levels_.of_record[variable] != none) {
            settings_.push_back(
                {levels_.of_record[variable], label_for(program_.initial[variable])});
        }
    }
    writes_.clear();
    for (const Content& write : change.writes) {
        const Level level = levels_.of_record[write.variable];
        if (level == none) {
            writes_.push_back(write);
        } else if (from.class_id != 0 ||
                   std::ranges::count(expired, write.variable,
                                      &std::pair<StepId, SharedVariable>::second) == 0) {
            settings_.push_back({level, label_for(write.value)});
        }
    }
    move.effects.end = count(settings_);
    move.memory = memory_;
    if (!writes_.empty() || change.spent != state_.spent) {
        work_ += work_per_memory + 2 * state_.pages.size();
        const std::uint8_t spent = std::exchange(state_.spent, change.spent);
        move.memory = memories_.insert(packer_.pack_rewritten(state_, writes_));
        state_.spent = spent;
    }
}

void MoveTable::add_next_accesses(LocalId local, const Transition& transition) {
    const Code& code = program_.classes[locals_[local].class_id].code;
    const auto add = [&](StepId pause) {
        for (const RaceSide& side : code.blocks[pause].sides.of(code.sides)) {
            next_accesses_.push_back({local, &side});
        }
    };
    add(locals_[local].step);
    std::ranges::for_each(machine_.region(transition), add);
}

SetId MoveTable::apply(const SetMove& move, SetId part) {
    for (const Setting& effect : settings(move.effects)) {
        part = diagrams_.assign(part, effect);
    }
    return part;
}

Words MoveTable::whole_state(const Tuple& tuple) {
    State state = state_;
    writes_.clear();
    for (Level level = 0; level < tuple.size(); ++level) {
        if (!levels_.is_thread(level)) {
            writes_.push_back({levels_.record_at[level], record_values_[tuple[level]][0]});
        } else if (is_local(tuple[level])) {
            state.add(tuple[level], 1);
        }
    }
    return packer_.pack_rewritten(state, writes_);
}

std::size_t MoveTable::bytes() const {
    constexpr std::size_t bytes_per_split = 40;
    return memories_.bytes() + cases_.bytes() + at_rest_.bytes() + entries_.size() * sizeof(Entry) +
           moves_.capacity() * (sizeof(SetMove) + sizeof(Outcome)) +
           splits_.size() * bytes_per_split + parts_.capacity() * sizeof(Edge);
}

}  // namespace plait::search
