#include "encoder/problem/synchronises_with.hpp"

#include <algorithm>
#include <bit>

namespace plait::encoder {

namespace {

/// A thread's first and last event at one barrier.
struct Stay {
    NodeId first;
    NodeId last;
};

/// The most threads that any one may be at the barrier with, itself included.
std::uint32_t most_together(const StaticOrder& order, const std::map<ThreadId, Stay>& stays) {
    std::uint32_t most = 0;
    for (const auto& [thread, own] : stays) {
        std::uint32_t count = 0;
        for (const auto& [partner, other] : stays) {
            count += partner == thread || (!order.precedes(own.last, other.first) &&
                                           !order.precedes(other.last, own.first));
        }
        most = std::max(most, count);
    }
    return most;
}

}  // namespace

SynchronisesWith::SynchronisesWith(Problem& problem, const MemoryMap& memory, Ghosts& ghosts)
    : problem_(problem),
      memory_(memory),
      terms_(problem.terms),
      ghosts_(ghosts),
      cycles_(*problem.graph, *problem.layout) {
    std::map<CellId, ThreadId> first_users;
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        for (const Step& step : problem.threads[thread]) {
            for (std::uint32_t index = 0;
                 is_atomic(step.order) && index < step.footprint.cell_count; ++index) {
                const CellId cell = step.footprint.first_cell + index;
                if (first_users.try_emplace(cell, thread).first->second != thread) {
                    atomic_cells_.insert(cell);
                }
            }
        }
    }
    survey_barriers();
}

/// A round orders its own members and no others, so no two rounds may share a carrier while it
/// matters. If a thread can only ever meet the same others, it is never two rounds ahead of them,
/// and it happens after all rounds before its own; so two carriers can alternate.
void SynchronisesWith::survey_barriers() {
    struct Use {
        std::map<ThreadId, Stay> stays;
        std::uint32_t arrivals = 0;
        std::uint32_t least_count = none;
    };
    std::map<CellId, Use> uses;
    for (ThreadId thread = 0; thread < problem_.threads.size(); ++thread) {
        for (const Step& step : problem_.threads[thread]) {
            if (step.footprint.round != 0) {
                Use& use = uses[step.footprint.first_cell];
                use.stays.try_emplace(thread, Stay{step.node, step.node}).first->second.last =
                    step.node;
                use.arrivals += is_release(step.order);
                use.least_count =
                    std::min(use.least_count, (*problem_.graph)[step.node].operation.barrier_count);
            }
        }
    }
    std::uint32_t next = 0;
    for (const auto& [cell, use] : uses) {
        const std::uint32_t rounds = (use.arrivals + use.least_count - 1) / use.least_count;
        const bool has_fixed_members = most_together(*problem_.order, use.stays) <= use.least_count;
        const std::uint32_t count =
            std::bit_ceil(has_fixed_members ? std::min(rounds, 2U) : rounds);
        barriers_[cell] = {next, count};
        next += count;
    }
}

template <class Visit>
void SynchronisesWith::for_each_round(const Step& step, Visit visit) {
    const auto [first, count] = barriers_.at(step.footprint.first_cell);
    const TermId round = terms_.with(Operator::bit_and, step.footprint.round, count - 1);
    for (std::uint32_t index = 0; index < count; ++index) {
        if (const TermId is_own =
                count == 1 ? Terms::yes : terms_.with(Operator::equal, round, index);
            is_own != Terms::no) {
            visit(first + index, is_own);
        }
    }
}

void SynchronisesWith::enter(ThreadId thread) {
    thread_ = thread;
    has_fences_ = std::ranges::any_of(
        problem_.threads[thread], [this](const Step& step) { return is_fence(problem_, step); });
    first_release_fence_ = none;
    for (const Step& step : problem_.threads[thread]) {
        if (is_fence(problem_, step) && is_release(step.order)) {
            first_release_fence_ =
                std::min(first_release_fence_, problem_.layout->position(step.node));
        }
    }
}

/// Fences do not synchronise through the library's cells.
bool SynchronisesWith::meets_fences(const Step& step) const {
    return has_fences_ && !(*problem_.graph)[step.node].operation.hidden;
}

/// It pays to ask only where laps could fill a buffer; see `drop_empty_releases`.
bool SynchronisesWith::may_follow_release_fence(const Step& step) const {
    return !problem_.has_cycles || !step.buffered ||
           first_release_fence_ <=
               std::max(problem_.layout->position(step.node), cycles_.horizon(step.node));
}

bool SynchronisesWith::on_mutex(const Step& step) const {
    return step.footprint.cell_count != 0 &&
           memory_[step.footprint.first_cell].kind == CellKind::mutex;
}

std::vector<CellId> SynchronisesWith::atomic_cells_of(const Step& step) const {
    const Footprint& footprint = step.footprint;
    return {atomic_cells_.lower_bound(footprint.first_cell),
            atomic_cells_.lower_bound(footprint.first_cell + footprint.cell_count)};
}

bool SynchronisesWith::concerns(const Step& step) const {
    return step.kind != StepKind::access || is_fence(problem_, step) ||
           !atomic_cells_of(step).empty();
}

TermId SynchronisesWith::acquire(Step& step) {
    const Footprint& footprint = step.footprint;
    carried_.clear();
    switch (step.kind) {
        case StepKind::start: return ghosts_.read(step, Ghost::inherits, thread_);
        case StepKind::join:
            return step.target == thread_ ? Terms::no
                                          : ghosts_.read(step, Ghost::knows, step.target);
        case StepKind::leave: return ghosts_.read(step, Ghost::round_carries, step.target);
        case StepKind::arrive: return Terms::no;
        default: break;
    }
    if (is_fence(problem_, step)) {
        return is_acquire(step.order) ? ghosts_.read(step, Ghost::collected, thread_) : Terms::no;
    }
    if (!footprint.reads || !is_atomic(step.order)) {
        return Terms::no;
    }
    if (on_mutex(step)) {
        // The mutex protects its own carrier.
        if (step.kind == StepKind::lock) {
            step.mutexes.push_back(footprint.first_cell);
        }
        return terms_.both(footprint.writes,
                           ghosts_.read(step, Ghost::carries, footprint.first_cell));
    }
    if (footprint.round == 0) {
        return acquire_from_memory(step);
    }
    TermId learns = Terms::no;
    if (is_acquire(step.order)) {
        for_each_round(step, [&](std::uint32_t carrier, TermId is_own) {
            learns = terms_.either(
                learns,
                terms_.both(is_own, ghosts_.read(step, Ghost::counted_round_carries, carrier)));
        });
    }
    return learns;
}

TermId SynchronisesWith::acquire_from_memory(Step& step) {
    TermId carried = Terms::no;
    for (const CellId cell : atomic_cells_of(step)) {
        carried =
            terms_.either(carried, carried_.emplace_back(ghosts_.read(step, Ghost::carries, cell)));
    }
    if (meets_fences(step)) {
        ghosts_.write(step, Ghost::collected, thread_, Terms::yes, carried);
    }
    const auto acquires = [](MemoryOrder order) {
        return is_acquire(order) ? Terms::yes : Terms::no;
    };
    return terms_.both(carried, terms_.select(step.footprint.writes, acquires(step.order),
                                              acquires(step.failure_order)));
}

TermId SynchronisesWith::release(Step& step, Step& local, TermId knows, bool asks) {
    const Footprint& footprint = step.footprint;
    const bool releases = is_release(step.order);
    if (step.kind == StepKind::create) {
        ghosts_.write(step, Ghost::inherits, step.target, knows);
    } else if (step.kind == StepKind::arrive) {
        ghosts_.write(step, Ghost::round_carries, step.target, Terms::yes, knows);
    } else if (is_fence(problem_, step) && releases) {
        ghosts_.write(step, Ghost::released, thread_, knows);
    } else if (on_mutex(step)) {
        if (releases) {
            ghosts_.write(step, Ghost::carries, footprint.first_cell, knows);
        }
    } else if (footprint.round != 0 && releases) {
        for_each_round(step, [&](std::uint32_t carrier, TermId is_own) {
            const TermId carried = ghosts_.read(step, Ghost::counted_round_carries, carrier);
            ghosts_.write(step, Ghost::counted_round_carries, carrier,
                          terms_.either(knows, carried), is_own);
        });
    } else if (footprint.writes != Terms::no) {
        return release_to_memory(step, local, knows, asks);
    }
    return 0;
}

/// An update continues a release sequence, and any other write ends it.
TermId SynchronisesWith::release_to_memory(Step& step, Step& local, TermId knows, bool asks) {
    TermId published = Terms::no;
    if (is_release(step.order)) {
        published = knows;
    } else if (is_atomic(step.order) && meets_fences(step) && may_follow_release_fence(step)) {
        published = ghosts_.read(local, Ghost::released, thread_);
    }
    const std::vector<CellId> cells = atomic_cells_of(step);
    const bool is_update = !carried_.empty();
    TermId takes_bit = 0;
    if (asks && !is_update && is_atomic(step.order)) {
        TermId carried = Terms::no;
        for (const CellId cell : cells) {
            carried = terms_.either(carried, ghosts_.read(local, Ghost::carries, cell));
        }
        takes_bit = terms_.both(carried, terms_.negate(published));
    }
    for (std::size_t index = 0; index < cells.size(); ++index) {
        ghosts_.write(step, Ghost::carries, cells[index],
                      is_update ? terms_.either(published, carried_[index]) : published,
                      step.footprint.writes);
    }
    return takes_bit;
}

}  // namespace plait::encoder
