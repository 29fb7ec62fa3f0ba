#include "search/compile/sharing.hpp"

#include <set>

#include "search/compile/retries.hpp"

namespace plait::search {

namespace {

/// After it, a thread pauses wherever it can.
constexpr std::uint32_t no_transaction = none - 1;

template <class Visit>
void for_each_cell(const Step& step, Visit visit) {
    for (const Read& read : step.reads) {
        visit(read.cell);
    }
    for (const Write& write : step.writes) {
        visit(write.cell);
    }
}

bool hands_over(const Problem& problem, const Step& step, CellId cell) {
    return (step.kind == StepKind::create || step.kind == StepKind::join) &&
           problem.cells[cell].kind == CellKind::ghost;
}

}  // namespace

Sharing::Sharing(const Problem& problem, const Reductions& reductions, bool is_for_sets)
    : problem_(problem),
      is_for_sets_(is_for_sets),
      has_regions_(reductions.regions),
      first_mutex_(static_cast<SharedVariable>(problem.cells.size())),
      first_round_(first_mutex_ + problem.mutex_count),
      first_location_(first_round_ + static_cast<SharedVariable>(problem.rounds().size())),
      first_race_(first_location_ + static_cast<SharedVariable>(problem.locations.size())),
      owners_(problem.cells.size(), none),
      is_record_(problem.cells.size()),
      registers_(problem.cells.size()),
      owned_(problem.threads.size()),
      points_(problem.threads.size()),
      joins_(problem.threads.size()),
      sides_(problem.threads.size()) {
    for (const RaceGoal& race : problem.races) {
        race_variables_.emplace(race.goal, shared_count());
        for (const auto& [at, writes, plain] : race.sides) {
            sides_[at.thread][at.step].push_back({race.goal, at.step, writes, plain});
        }
    }
    find_owners();
    if (is_for_sets) {
        find_records();
    }
    if (reductions.freed_cells && !problem.is_weak()) {
        find_contents();
    }
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        number_owned_cells(thread);
        find_pauses(thread, !(reductions.independence && reductions.local_steps));
        if (reductions.tight_calls && is_interleaving(problem.settings.model)) {
            tighten_calls(thread);
        }
        if (reductions.transactions && reductions.fused_retries) {
            fuse_retries(thread);
        }
        group_joins(thread, reductions.symmetry);
    }
    find_guards(reductions.independence && reductions.brief_mutexes);
    for (const std::vector<StepRef>& joins : joins_) {
        if (problem.is_weak() && !joins.empty()) {
            legacies_.try_emplace(joins, location_count());
        }
    }
}

std::uint32_t Sharing::legacy_of(ThreadId thread) const {
    const auto found = legacies_.find(joins_[thread]);
    return found != legacies_.end() ? found->second : none;
}

SharedVariable Sharing::guard(CellId origin) const {
    const auto found = guards_.find(origin);
    return found != guards_.end() ? found->second : none;
}

const Few<RaceSide>* Sharing::sides(StepRef at) const {
    const auto found = sides_[at.thread].find(at.step);
    return found != sides_[at.thread].end() ? &found->second : nullptr;
}

void Sharing::find_owners() {
    for_each_step(problem_, [this](StepRef at, const Step& step) {
        for_each_cell(step, [&](CellId cell) {
            if (!hands_over(problem_, step, cell)) {
                ThreadId& owner = owners_[cell];
                owner = owner == none || owner == at.thread ? at.thread : several;
            }
        });
    });
    for_each_step(problem_, [this](StepRef at, const Step& step) {
        for (const Read& read : step.reads) {
            check_handover(at.thread, step, read.cell, step.kind == StepKind::join);
        }
        for (const Write& write : step.writes) {
            check_handover(at.thread, step, write.cell,
                           step.kind == StepKind::create && write.condition == Terms::yes);
        }
    });
}

void Sharing::find_records() {
    constexpr std::size_t most_records = 512;
    const runtime::EventGraph& graph = *problem_.graph;
    std::vector<bool> waits(graph.context_limit());
    for_each_step(problem_, [&](StepRef, const Step& step) {
        if (goes_round(step)) {
            waits[graph[step.node].context] = true;
        }
    });
    // A context is younger than its parent.
    for (ContextId context = 1; context < waits.size(); ++context) {
        waits[context] = waits[context] || waits[graph.context(context).parent];
    }
    for (CellId cell = 0; cell < problem_.cells.size(); ++cell) {
        const CellKind kind = problem_.cells[cell].kind;
        is_record_[cell] =
            owners_[cell] == several && (kind == CellKind::data || kind == CellKind::undefined);
    }
    for_each_step(problem_, [&](StepRef at, const Step& step) {
        if (waits[graph[step.node].context] || has_store_buffers(problem_.settings.model)) {
            for_each_cell(step, [this](CellId cell) { is_record_[cell] = false; });
        }
        for (const Read& read : step.reads) {
            is_record_[read.cell] = is_record_[read.cell] && at.thread == 0;
        }
    });
    std::size_t records = 0;
    for (CellId cell = 0; cell < problem_.cells.size(); ++cell) {
        is_record_[cell] = is_record_[cell] && ++records <= most_records;
    }
}

bool Sharing::reads_record(const Step& step) const {
    return std::ranges::any_of(step.reads,
                               [this](const Read& read) { return is_record(read.cell); });
}

/// Each access that may come after a `free` asks whether the object is alive, and ends in a goal if
/// not. So no path goes on with a value that it has read there, unless the object comes back to
/// life with its old contents. A back edge makes them anew.
void Sharing::find_contents() {
    const runtime::EventGraph& graph = *problem_.graph;
    std::map<Address, CellId> freed;
    std::set<CellId> revived;
    for_each_step(problem_, [&](StepRef, const Step& step) {
        const EventKind kind = graph[step.node].operation.kind;
        for (const Write& write : step.writes) {
            if (problem_.cells[write.cell].kind != CellKind::alive) {
                continue;
            }
            if (kind == EventKind::free && write.value == Terms::no &&
                write.condition == Terms::yes) {
                freed.emplace(problem_.cells[write.cell].address, write.cell);
            } else if (kind != EventKind::latch && kind != EventKind::end) {
                revived.insert(write.cell);
            }
        }
    });
    for (CellId id = 0; id < problem_.cells.size(); ++id) {
        const Cell& cell = problem_.cells[id];
        if ((cell.kind == CellKind::data || cell.kind == CellKind::undefined) &&
            owners_[id] == several && !is_record(id)) {
            const auto alive = freed.find(graph.object_at(cell.address).address);
            if (alive != freed.end() && !revived.contains(alive->second)) {
                contents_[alive->second].push_back(id);
            }
        }
    }
}

std::span<const CellId> Sharing::freed_by(const Step& step) const {
    if ((*problem_.graph)[step.node].operation.kind == EventKind::free) {
        for (const Write& write : step.writes) {
            if (const auto found = contents_.find(write.cell); found != contents_.end()) {
                return found->second;
            }
        }
    }
    return {};
}

void Sharing::check_handover(ThreadId thread, const Step& step, CellId cell, bool allowed) {
    if (!hands_over(problem_, step, cell) || owners_[cell] == thread) {
        return;
    }
    if (!allowed || owners_[cell] != step.target) {
        owners_[cell] = several;
    }
}

void Sharing::number_owned_cells(ThreadId thread) {
    for (const Step& step : problem_.threads[thread]) {
        for_each_cell(step, [&](CellId cell) {
            if (owners_[cell] == thread && registers_[cell] == 0) {
                owned_[thread].push_back(cell);
                registers_[cell] = static_cast<Register>(owned_[thread].size());
            }
        });
    }
}

/// Any other step loses nothing by following the one before it at once: it cannot wait, and all
/// that it can do to another thread is to let it go on.
bool Sharing::needs_pause(ThreadId thread, const Step& step) const {
    const auto is_shared = [&](const auto& access) { return owners_[access.cell] != thread; };
    return step.may_block() || step.may_race || step.drains ||
           (step.kind == StepKind::access && step.contends()) ||
           std::ranges::any_of(step.reads, is_shared) ||
           (!step.buffered && std::ranges::any_of(step.writes, is_shared));
}

void Sharing::find_pauses(ThreadId thread, bool everywhere) {
    const std::vector<Step>& steps = problem_.threads[thread];
    std::vector<Point>& points = points_[thread];
    points.resize(steps.size());
    std::vector<std::uint32_t> transactions;
    for (std::uint32_t added = 0; const Step& step : steps) {
        added += reads_record(step);
        transactions.push_back(step.transaction + added);
    }
    // Of the latest step seen that needs a pause.
    std::uint32_t transaction = none;
    for (auto id = static_cast<StepId>(steps.size()); id-- > 0;) {
        const Step& step = steps[id];
        transaction = everywhere || needs_pause(thread, step) ? transactions[id] : transaction;
        if (is_visible(step.kind)) {
            points[id] = {transaction == transactions[id], transactions[id]};
        } else if (step.kind == StepKind::back_edge) {
            points[id].transaction =
                step.keeps_transaction ? transactions[step.next[0].target] : no_transaction;
        } else if (is_selection(step) || chooses_sleeper(problem_, step)) {
            // Choosing as late as possible keeps the choice out of the states. A signal never
            // waits.
            points[id] = points[step.next[0].target];
        }
    }
}

void Sharing::fuse_retries(ThreadId thread) {
    for (StepRef at{thread, 0}; at.step < problem_.threads[thread].size(); ++at.step) {
        bool& pauses = points_[thread][at.step].pauses;
        pauses = pauses && (reads_record(problem_[at]) || !is_fused_retry(problem_, at));
    }
}

void Sharing::group_joins(ThreadId thread, bool in_rows) {
    const std::vector<Step>& steps = problem_.threads[thread];
    std::vector<std::uint32_t> ways_in(steps.size());
    StepId first = none;
    for (StepId id = 0; id < steps.size(); ++id) {
        const Step& step = steps[id];
        for (const Transfer& transfer : step.next) {
            ++ways_in[transfer.target];
        }
        const bool continues_row =
            first != none && ways_in[id] == 1 && steps[id - 1].next[0].target == id;
        if (step.kind != StepKind::join) {
            // What is left of the latch of a loop that joins.
            const bool does_nothing = step.kind == StepKind::branch && step.next.size() == 1;
            first = continues_row && does_nothing ? first : none;
            continue;
        }
        bool only_joins = in_rows && step.enabled == Terms::yes && !step.may_race;
        for_each_cell(step, [&](CellId cell) { only_joins &= hands_over(problem_, step, cell); });
        if (continues_row && only_joins) {
            points_[thread][id].pauses = false;
        } else {
            first = id;
        }
        points_[thread][first].joins = id + 1 - first;
        joins_[step.target].push_back({thread, first});
        first = only_joins ? first : none;
    }
}

/// A path that ends in a goal does not count, since the search does not go on from there.
bool Sharing::ends_within_transition(StepRef lock) const {
    std::set<StepId> back_edges;
    // Each with the transaction in which the thread gets there.
    std::set<std::pair<StepId, std::uint32_t>> ahead{
        {problem_[lock].next[0].target, (*this)[lock].transaction}};
    while (!ahead.empty()) {
        auto [id, transaction] = ahead.extract(ahead.begin()).value();
        const Point& point = (*this)[{lock.thread, id}];
        const Step& step = problem_[{lock.thread, id}];
        if ((point.pauses && point.transaction != transaction) ||
            (step.next.empty() && step.kind != StepKind::goal)) {
            return false;
        }
        if (step.kind == StepKind::back_edge) {
            if (!back_edges.insert(id).second) {
                return false;
            }
            transaction = point.transaction;
        }
        if (step.kind != StepKind::unlock || step.target != problem_[lock].target) {
            for (const Transfer& transfer : step.next) {
                ahead.emplace(transfer.target, transaction);
            }
        }
    }
    return true;
}

void Sharing::find_guards(bool drops_brief_mutexes) {
    is_brief_.assign(problem_.mutex_count, drops_brief_mutexes);
    for_each_step(problem_, [this](StepRef at, const Step& step) {
        if (step.kind == StepKind::lock &&
            (!is_brief_[step.target] || !ends_within_transition(at))) {
            is_brief_[step.target] = false;
            guards_.emplace(step.footprint.first_cell, mutex_variable(step.target));
        }
    });
    for (CellId cell = 0; cell < problem_.cells.size(); ++cell) {
        if (problem_.cells[cell].kind == CellKind::mutex && owners_[cell] == several) {
            guards_.emplace(problem_.cells[cell].origin, cell);
        }
    }
}

}  // namespace plait::search
