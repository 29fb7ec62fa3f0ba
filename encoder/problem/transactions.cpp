#include "encoder/problem/transactions.hpp"

#include <algorithm>

#include "encoder/analysis/conflicts.hpp"

namespace plait::encoder {

namespace {

bool is_plain(const runtime::Operation<TermId>& operation) {
    const EventKind kind = operation.kind;
    return kind == EventKind::allocate || (kind == EventKind::free && !operation.local) ||
           ((kind == EventKind::load || kind == EventKind::store) && !is_atomic(operation.order) &&
            !operation.hidden);
}

/// An early store does not: whoever should have come before it can still read or write as if so.
bool waits_for_others(const Step& step) {
    return step.kind == StepKind::access && step.contends() &&
           (!step.is_early || (step.loads() && step.exposure == Exposure::lagging));
}

/// What a node has to do with the steps that may be next at the same time.
enum class Conflict : std::uint8_t { nothing, race, other };

std::vector<Conflict> find_conflicts(const Problem& problem) {
    std::vector<std::vector<CellUse>> uses(problem.cells.size());
    // No race goal is about what ends with its thread, such as `errno`, about protection, or
    // about all the conflicts of a cell that a tolerated access uses.
    std::vector<bool> has_no_races(problem.cells.size());
    for (ThreadId thread = 0; thread < problem.threads.size(); ++thread) {
        for (const Step& step : problem.threads[thread]) {
            const std::span<const CellId> mutexes(step.mutexes.data(), step.mutexes.size());
            const bool changes_pages =
                (*problem.graph)[step.node].operation.kind == EventKind::pages;
            const auto is_early = [&](CellId cell) {
                return step.is_early && problem.cells[cell].location == step.location;
            };
            for (const Read& read : step.reads) {
                // A join reads what a thread knew only once that has ended.
                const bool is_legacy =
                    step.kind == StepKind::join && problem.cells[read.cell].ghost == Ghost::knows;
                if (is_early(read.cell) || is_legacy) {
                    continue;
                }
                if (changes_pages || step.tolerated) {
                    has_no_races[read.cell] = true;
                }
                uses[read.cell].push_back({thread, 0, step.node, false, true, mutexes});
            }
            for (const Write& write : step.writes) {
                if (is_early(write.cell)) {
                    continue;
                }
                uses[write.cell].push_back({thread, 0, step.node, true, true, mutexes});
                if (step.kind == StepKind::end || changes_pages || step.tolerated) {
                    has_no_races[write.cell] = true;
                }
            }
        }
    }
    std::vector<Conflict> conflicts(problem.graph->node_limit());
    for (CellId cell = 0; cell < uses.size(); ++cell) {
        const std::vector<bool> conflicting = find_conflicting(*problem.order, uses[cell]);
        for (std::size_t index = 0; index < conflicting.size(); ++index) {
            if (const NodeId node = uses[cell][index].node; conflicting[index]) {
                const bool races =
                    is_plain((*problem.graph)[node].operation) && !has_no_races[cell];
                conflicts[node] =
                    races && conflicts[node] != Conflict::other ? Conflict::race : Conflict::other;
            }
        }
    }
    for (const std::vector<Step>& steps : problem.threads) {
        for (const Step& step : steps) {
            if (waits_for_others(step)) {
                conflicts[step.node] = Conflict::other;
            }
        }
    }
    return conflicts;
}

bool only_moves_earlier(StepKind kind) {
    return kind == StepKind::unlock || kind == StepKind::create || kind == StepKind::arrive ||
           kind == StepKind::end;
}

}  // namespace

void assign_transactions(Problem& problem, bool grows) {
    const std::vector<Conflict> conflicts =
        grows ? find_conflicts(problem) : std::vector<Conflict>{};
    const bool races_end = problem.settings.ends_at_first_race();
    // Ghosts find a race in either order of its accesses, so threads need not be switched for one.
    const bool races_are_harmless = problem.follows_happens_before && races_end;
    const auto is_immovable = [&](NodeId node) {
        return conflicts[node] == Conflict::other ||
               (conflicts[node] == Conflict::race && !races_are_harmless);
    };
    for (std::vector<Step>& steps : problem.threads) {
        std::uint32_t transaction = 0;
        NodeId latest = steps.empty() ? 0 : steps[0].node;
        bool committed = false;
        for (auto step = steps.begin(); step != steps.end(); ++step) {
            if (is_visible(step->kind) && step->node != latest) {
                latest = step->node;
                const auto end = std::find_if(
                    step, steps.end(), [&](const Step& each) { return each.node != latest; });
                const bool waits = std::any_of(
                    step, end, [](const Step& each) { return each.may_block() || each.may_race; });
                if (!grows || waits || (committed && is_immovable(latest))) {
                    ++transaction;
                    committed = false;
                }
            }
            step->commits =
                is_visible(step->kind) && (!grows || is_immovable(step->node) || step->is_early ||
                                           only_moves_earlier(step->kind));
            committed = committed || step->commits;
            step->transaction = transaction;
            step->only_races = grows && races_end && !problem.races.empty() &&
                               step->kind == StepKind::access && !step->may_block() &&
                               is_plain((*problem.graph)[step->node].operation) &&
                               conflicts[step->node] != Conflict::other;
        }
        for (Step& step : steps) {
            if (step.kind == StepKind::back_edge) {
                const auto header = steps.begin() + step.next[0].target;
                const auto end = std::find_if(header, steps.end(), [&](const Step& each) {
                    return each.transaction != header->transaction;
                });
                step.keeps_transaction =
                    grows && std::none_of(header, end, [&](const Step& each) {
                        return is_visible(each.kind) && is_immovable(each.node);
                    });
            }
        }
    }
}

}  // namespace plait::encoder
