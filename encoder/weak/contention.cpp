#include "encoder/weak/contention.hpp"

#include <algorithm>
#include <set>

#include "encoder/analysis/conflicts.hpp"

namespace plait::encoder {

namespace {

class ContentionFinder {
public:
    ContentionFinder(const Problem& problem, const MemoryMap& memory)
        : problem_(problem), memory_(memory) {
        for (const std::vector<Step>& steps : problem.threads) {
            for (const Step& step : steps) {
                for (std::uint32_t cell = 0; step.tolerated && cell < step.footprint.cell_count;
                     ++cell) {
                    tolerant_.insert(step.footprint.first_cell + cell);
                }
            }
        }
    }

    std::map<CellId, Contention> run() {
        for (ThreadId thread = 0; thread < problem_.threads.size(); ++thread) {
            for (StepId step = 0; step < problem_.threads[thread].size(); ++step) {
                add_uses({thread, step});
            }
        }
        const auto bytes_of = [this](const Contender& contender) {
            const Footprint& footprint = problem_[contender.step].footprint;
            return std::pair(footprint.first_cell, footprint.cell_count);
        };
        std::map<CellId, Contention> found;
        for (const auto& [cell, uses] : uses_) {
            if (Contention each = contention_among(uses); !each.contenders.empty()) {
                each.is_mixed = memory_[cell].kind == CellKind::data &&
                                std::ranges::adjacent_find(each.contenders, std::not_equal_to(),
                                                           bytes_of) != each.contenders.end();

                found.emplace(cell, std::move(each));
            }
        }
        return found;
    }

private:
    bool is_tolerant(const Footprint& footprint) const {
        const auto first = tolerant_.lower_bound(footprint.first_cell);
        return first != tolerant_.end() && *first - footprint.first_cell < footprint.cell_count;
    }

    /// Only the end of a local may meet an atomic access without a race.
    bool may_meet_end(const Step& step, CellId alive) const {
        return !problem_.settings.races || step.tolerated ||
               (memory_[alive].object->kind != runtime::ObjectKind::heap && is_atomic(step.order));
    }

    void add(CellId cell, StepRef at, bool writes) {
        const Step& step = problem_[at];
        uses_[cell].push_back({at.thread,
                               at.step,
                               step.node,
                               writes,
                               true,
                               {step.mutexes.data(), step.mutexes.size()}});
    }

    void add_uses(StepRef at) {
        const Step& step = problem_[at];
        for (const Read& read : step.reads) {
            if (memory_[read.cell].kind == CellKind::alive && may_meet_end(step, read.cell)) {
                add(read.cell, at, false);
            }
        }
        for (const Write& write : step.writes) {
            if (memory_[write.cell].kind == CellKind::alive) {
                add(write.cell, at, true);
            }
        }
        const Footprint& footprint = step.footprint;
        const bool is_plain = !is_atomic(step.order);
        if (step.location == none || is_at_barrier((*problem_.graph)[step.node].operation.kind) ||
            (is_plain && problem_.settings.races && !is_tolerant(footprint))) {
            return;
        }
        for (CellId cell = footprint.first_cell; cell - footprint.first_cell < footprint.cell_count;
             ++cell) {
            add(cell, at, footprint.writes != Terms::no);
        }
    }

    Contention contention_among(const std::vector<CellUse>& uses) const {
        std::vector<CellUse> stores;
        std::ranges::copy_if(uses, std::back_inserter(stores), &CellUse::writes);
        const std::vector<bool> contends = find_conflicting(*problem_.order, uses);
        const std::vector<bool> meets_store = find_conflicting(*problem_.order, stores);
        Contention contention;
        for (std::size_t index = 0, store = 0; index < uses.size(); store += uses[index++].writes) {
            if (const CellUse& use = uses[index]; contends[index]) {
                contention.contenders.push_back(
                    {{use.thread, use.tag}, !use.writes || meets_store[store]});
            }
        }
        return contention;
    }

    const Problem& problem_;
    const MemoryMap& memory_;
    std::set<CellId> tolerant_;

    std::map<CellId, std::vector<CellUse>> uses_;
};

}  // namespace

std::map<CellId, Contention> find_contention(const Problem& problem, const MemoryMap& memory) {
    return ContentionFinder(problem, memory).run();
}

}  // namespace plait::encoder
