#include "encoder/weak/weak_locations.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "encoder/weak/contention.hpp"
#include "encoder/weak/robustness.hpp"

namespace plait::encoder {

namespace {

/// By step: whether it lies between a step that `leads_back` and the one that this names.
template <class LeadsBack>
std::vector<bool> find_repeated(const std::vector<Step>& steps, LeadsBack leads_back) {
    std::vector<bool> is_repeated(steps.size());
    StepId earliest = none;
    for (auto id = static_cast<StepId>(steps.size()); id-- > 0;) {
        earliest = std::min(earliest, leads_back(steps[id]));
        is_repeated[id] = earliest <= id;
    }
    return is_repeated;
}

class Weakener {
public:
    Weakener(Problem& problem, const MemoryMap& memory, const Reductions& reductions)
        : problem_(problem),
          memory_(memory),
          reductions_(reductions),
          contention_(find_contention(problem, memory)),
          robustness_(problem, memory, contention_, reductions.robustness) {}

    std::set<NodeId> run() {
        for_each_step(problem_, [this](StepRef at, const Step& step) {
            has_sc_fences_ |= is_fence(problem_, step) && step.order == MemoryOrder::seq_cst &&
                              !robustness_.holds_for(at);
        });
        for (const auto& [cell, contention] : contention_) {
            if (!robustness_.holds_for(cell) && memory_[cell].kind != CellKind::alive) {
                add_location(cell, contention);
            }
        }
        for_each_step(problem_, [this](StepRef at, Step& step) { expose(at, step); });
        for (std::vector<Step>& steps : problem_.threads) {
            find_early_stores(steps);
        }
        return find_changing_stores();
    }

private:
    bool may_lag(const Step& step) const { return (*problem_.graph)[step.node].operation.may_lag; }

    /// Most of the library's cells neither lag nor synchronise. Only fences can be ordered by
    /// those.
    bool matters(const Contention& contention) const {
        return has_sc_fences_ ||
               std::ranges::any_of(contention.contenders, [this](const Contender& each) {
                   const Step& step = problem_[each.step];
                   return step.order != MemoryOrder::relaxed || may_lag(step) ||
                          !(*problem_.graph)[step.node].operation.hidden;
               });
    }

    void add_location(CellId cell, const Contention& contention) {
        const Step& first = problem_[contention.contenders[0].step];
        if (contention.is_mixed) {
            throw MixedSizes{first.node};
        }
        if (first.footprint.first_cell != cell || !matters(contention)) {
            return;
        }
        const auto id = static_cast<std::uint32_t>(problem_.locations.size());
        for (CellId piece = cell; piece - cell < first.footprint.cell_count; ++piece) {
            problem_.cells[piece].location = id;
            if (memory_[piece].undefined != none) {
                problem_.cells[memory_[piece].undefined].location = id;
            }
        }
        // Beyond a race, a plain access has to meet the others in every order.
        const bool goes_past_races =
            problem_.settings.races && !problem_.settings.ends_at_first_race();
        WeakLocation location{.is_library = memory_[cell].kind != CellKind::data};
        location.is_free = !location.is_library && !goes_past_races;
        for (const auto& [at, meets_store] : contention.contenders) {
            Step& step = problem_.threads[at.thread][at.step];
            step.exposure = meets_store && may_lag(step) ? Exposure::lagging : Exposure::latest;
            location.is_free &= may_lag(step);
            has_sc_accesses_ |= !location.is_library &&
                                std::max(step.order, step.failure_order) == MemoryOrder::seq_cst;
        }
        problem_.locations.push_back(location);
    }

    /// An access that does not contend matters by being there: the axiom for `seq_cst` asks what
    /// lies between two accesses to one location.
    void expose(StepRef at, Step& step) const {
        const CellId cell = std::exchange(step.location, none);
        if (!problem_.is_weak()) {
            return;
        }
        if (!step.contends()) {
            const bool is_event = is_fence(problem_, step) ||
                                  (cell != none && has_sc_accesses_ && is_atomic(step.order));
            if ((is_event && !robustness_.holds_for(at)) ||
                (cell != none && is_at_barrier((*problem_.graph)[step.node].operation.kind))) {
                step.exposure = Exposure::ordered;
            }
            add_overwrites(step);
        }
        if (step.exposure != Exposure::unseen && cell != none) {
            step.location = problem_.cells[cell].location;
        }
    }

    void add_overwrites(Step& step) const {
        const Footprint& footprint = step.footprint;
        for (std::uint32_t piece = 0; footprint.writes != Terms::no && piece < footprint.cell_count;
             ++piece) {
            const std::uint32_t location = problem_.cells[footprint.first_cell + piece].location;
            if (location != none && std::ranges::count(step.overwrites, location) == 0) {
                step.overwrites.push_back(location);
            }
        }
    }

    /// Not in a cycle, since a way out of that counts only if it needs no lag.
    void find_early_stores(std::vector<Step>& steps) const {
        const std::vector<bool> is_in_cycle = find_repeated(steps, [](const Step& step) {
            return step.kind == StepKind::back_edge ? step.next[0].target : none;
        });
        for (StepId id = 0; id < steps.size(); ++id) {
            Step& step = steps[id];
            step.is_early = reductions_.early_stores && step.contends() && !is_in_cycle[id] &&
                            step.footprint.writes != Terms::no &&
                            problem_.locations[step.location].is_free;
        }
    }

    /// To store again what is there changes nothing if no other store can come between the two, and
    /// a reader learns no less from the second than from the first.
    std::set<NodeId> find_changing_stores() {
        std::vector<ThreadId> writers(problem_.locations.size(), none);
        std::vector<bool> is_released(problem_.locations.size());
        for_each_step(problem_, [&](StepRef at, const Step& step) {
            if (step.contends() && step.footprint.writes != Terms::no) {
                ThreadId& writer = writers[step.location];
                writer = writer == none || writer == at.thread ? at.thread : several;
                is_released[step.location] = is_released[step.location] || is_release(step.order);
            }
        });
        std::set<NodeId> changing;
        for (const std::vector<Step>& steps : problem_.threads) {
            const std::vector<bool> may_stutter = find_repeated(steps, [](const Step& step) {
                return step.kind == StepKind::stutter ? step.target : none;
            });
            for (StepId id = 0; id < steps.size(); ++id) {
                const Step& step = steps[id];
                if (may_stutter[id] && step.contends() && !step.loads() &&
                    !problem_.locations[step.location].is_library &&
                    (step.exposure == Exposure::lagging ||
                     (!is_release(step.order) &&
                      (is_released[step.location] || writers[step.location] == several)))) {
                    changing.insert(step.node);
                }
            }
        }
        return changing;
    }

    Problem& problem_;
    const MemoryMap& memory_;
    const Reductions& reductions_;
    std::map<CellId, Contention> contention_;
    Robustness robustness_;
    bool has_sc_fences_ = false;
    bool has_sc_accesses_ = false;
};

}  // namespace

std::set<NodeId> add_weak_locations(Problem& problem, const MemoryMap& memory,
                                    const Reductions& reductions) {
    return Weakener(problem, memory, reductions).run();
}

}  // namespace plait::encoder
