#include <algorithm>

#include "encoder/problem/lowering.hpp"
#include "runtime/protocol/reserved_keys.hpp"

namespace plait::encoder {

/// Whether no other thread can hold the mutex when `probe` asks.
bool Lowering::is_settled(Address key, const MutexUse& use, NodeId probe) const {
    const StaticOrder& order = *problem_.order;
    return !lessons_.abandoned.contains(key) &&
           std::ranges::all_of(use.acquisitions, [&](NodeId acquisition) {
               const ThreadId thread = graph_[acquisition].thread;
               const NodeId end = problem_.layout->end_of(thread);
               return thread == graph_[probe].thread || order.precedes(probe, acquisition) ||
                      (end != 0 && order.precedes(end, probe));
           });
}

void Lowering::survey_mutexes() {
    for (NodeId id = 1; id < graph_.node_limit(); ++id) {
        const EventKind kind = graph_[id].operation.kind;
        if (!has_address(kind) || kind == EventKind::free || graph_[id].operation.size != 0) {
            continue;
        }
        for (const Address key : targets_.of(id)) {
            MutexUse& use = mutexes_[key];
            if (kind == EventKind::lock || kind == EventKind::try_lock) {
                use.acquisitions.push_back(id);
            }
            use.is_buffered |= graph_[id].operation.buffering == Buffering::buffered;
            if (kind == EventKind::try_lock) {
                use.observers.insert(graph_[id].thread);
            } else if (kind == EventKind::is_locked) {
                use.probes.push_back(id);
            }
        }
    }
    for (auto& [key, use] : mutexes_) {
        memory_.mutex_cell(key);
        for (const NodeId probe : use.probes) {
            if (!is_settled(key, use, probe)) {
                use.observers.insert(graph_[probe].thread);
            }
        }
        const bool holds_up_accesses =
            key == runtime::section_key && is_interleaving(problem_.settings.model);
        if (use.observers.empty() && !use.is_buffered && !holds_up_accesses &&
            reductions_.locks_before) {
            use.index = problem_.mutex_count++;
        }
    }
}

void Lowering::note_waiting(const Path& path, Step& step) {
    for (const auto& [cell, acquisition] : path.held) {
        if (const MutexUse& use = mutexes_.at(memory_[cell].address); use.index != none) {
            step.keeps_locked.emplace_back(use.index, writer_.is_held(acquisition));
        }
    }
}

Few<CellId> Lowering::surely_held(const Path& path) {
    Few<CellId> mutexes;
    for (const auto& [cell, acquisition] : path.held) {
        if (writer_.is_held(acquisition) == Terms::yes) {
            mutexes.push_back(cell);
        }
    }
    return mutexes;
}

bool Lowering::lower_mutex(Path& path, Address key) {
    const TermId held = writer_.is_held(writer_.held(path, memory_.mutex_cell(key)));
    const EventKind kind = operation().kind;
    if (terms_.is_constant(held) || (kind != EventKind::try_lock && kind != EventKind::is_locked)) {
        return lower_mutex(path, key, held);
    }
    // A thread must not read its own hold from the cell: a livelock asks that what a stutter reads
    // is final, and the hold is not.
    constexpr std::array<Bits, 1> holds{1};
    std::vector<Path> arms = writer_.branch(path, {.selector = held}, holds);
    lower_mutex(arms[0], key, Terms::yes);
    lower_mutex(arms[1], key, Terms::no);
    path = writer_.merge(std::move(arms));
    return true;
}

bool Lowering::lower_mutex(Path& path, Address key, TermId held) {
    const MutexUse& use = mutexes_.at(key);
    const CellId cell = memory_.mutex_cell(key);
    const bool is_cell = use.index == none;
    const TermId acquisition = writer_.held(path, cell);
    const EventKind kind = operation().kind;
    if (kind == EventKind::holds) {
        path.values = {held};
        return true;
    }
    Step step = event_step();
    // A probe that is no observer is settled: only this thread can hold the mutex then.
    const bool is_known =
        kind == EventKind::unlock || held == Terms::yes ||
        (kind == EventKind::is_locked && use.observers.empty() && reductions_.locks_before);
    const TermId locked = is_cell && !is_known ? read(step, cell) : held;
    if (kind == EventKind::is_locked) {
        append_access(path, std::move(step));
        path.values = {locked};
        return true;
    }

    const bool releases = kind == EventKind::unlock;
    const TermId succeeds = kind == EventKind::try_lock ? terms_.negate(locked) : Terms::yes;
    if (releases && !writer_.leave_if(path, terms_.negate(held), {GoalKind::violation, node_})) {
        return false;
    }
    if (kind == EventKind::lock) {
        step.enabled = terms_.negate(locked);
    }
    if (is_cell) {
        write(step, cell, releases ? Terms::no : Terms::yes, succeeds);
    } else {
        step.kind = releases ? StepKind::unlock : StepKind::lock;
        step.target = use.index;
    }
    step.order = releases ? MemoryOrder::release : MemoryOrder::acquire;
    step.footprint = {cell, 1, !releases, succeeds};
    step.location = keeps_old_stores(problem_.settings.model) ? cell : none;
    // Even where the address varies, only a thread that holds the mutex gets here.
    if (step.kind == StepKind::unlock && held != Terms::yes) {
        step.mutexes.push_back(cell);
    }
    append_access(path, std::move(step));

    if (releases) {
        iterations_.note_release(path, acquisition);
        path.held.erase(cell);
        return true;
    }
    const TermId here = terms_.constant(position_width, problem_.layout->position(node_) + 1);
    path.held[cell] = terms_.select(succeeds, here, acquisition);
    // Another thread's try-lock can fail because of a section in which nothing else happens.
    if (use.observers.size() > use.observers.count(node().thread)) {
        iterations_.note_change(path, succeeds);
    }
    if (kind == EventKind::try_lock) {
        path.values = {succeeds};
    }
    return true;
}

}  // namespace plait::encoder
