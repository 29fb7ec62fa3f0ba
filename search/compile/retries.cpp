#include "search/compile/retries.hpp"

#include <algorithm>
#include <optional>

namespace plait::search {

namespace {

/// Longer iterations seldom qualify.
constexpr StepId longest_attempt = 64;

class Retry {
public:
    Retry(const Problem& problem, StepRef exchange)
        : problem_(problem),
          terms_(problem.terms),
          steps_(problem.threads[exchange.thread]),
          exchange_(exchange.step) {}

    bool is_fused() {
        // Only a load that commits its transaction has a pause between it and earlier effects.
        if (!find_load() || !steps_[load_].commits) {
            return false;
        }
        const Step* latch = latch_after_failure();
        if (latch == nullptr) {
            return false;
        }
        const StepId first =
            latch->kind == StepKind::stutter ? latch->target : latch->next[0].target;
        if (first > load_ || exchange_ - first > longest_attempt ||
            (latch->kind == StepKind::back_edge &&
             latch->next[0].arguments != steps_[first].parameters)) {
            return false;
        }
        return has_no_effect_from(first);
    }

private:
    bool is_ghost(CellId cell) const { return problem_.cells[cell].kind == CellKind::ghost; }

    bool has_marks(const Step& step) const {
        return std::ranges::any_of(
            step.reads, [this](const Read& read) { return problem_.cells[read.cell].is_mark(); });
    }

    /// The one cell of the program's that the step reads, or null.
    const Read* only_read(const Step& step) const {
        const auto is_real = [this](const Read& read) { return !is_ghost(read.cell); };
        return std::ranges::count_if(step.reads, is_real) == 1
                   ? &*std::ranges::find_if(step.reads, is_real)
                   : nullptr;
    }

    /// `matches_` is then the comparison of what the two have read.
    bool find_load() {
        const Read* found = only_read(steps_[exchange_]);
        if (found == nullptr || steps_[exchange_].writes.empty()) {
            return false;
        }
        Few<TermId, 4> pending{steps_[exchange_].writes[0].condition};
        while (!pending.empty() && matches_ == 0) {
            const runtime::Term& term = terms_[pending.back()];
            const TermId id = pending.back();
            pending.pop_back();
            if (term.op == Operator::bit_and) {
                pending.insert(pending.end(), term.children().begin(), term.children().end());
            } else if (term.op == Operator::equal && term.operands[1] == found->variable) {
                matches_ = id;
            }
        }
        for (load_ = exchange_;
             matches_ != 0 && load_-- > 0 && exchange_ - load_ < longest_attempt;) {
            const Read* loaded = only_read(steps_[load_]);
            if (loaded != nullptr && loaded->variable == terms_[matches_].operands[0]) {
                return loaded->cell == found->cell;
            }
        }
        return false;
    }

    /// Of a condition, given that the values differ.
    std::optional<bool> truth_on_failure(TermId id, unsigned depth = 0) const {
        constexpr unsigned deepest = 8;
        const runtime::Term& term = terms_[id];
        if (id == matches_ || id == Terms::no || id == Terms::yes) {
            return id == Terms::yes;
        }
        if (term.width != 1 || depth == deepest || term.children().size() != 2) {
            return std::nullopt;
        }
        const std::optional<bool> left = truth_on_failure(term.operands[0], depth + 1);
        const std::optional<bool> right = truth_on_failure(term.operands[1], depth + 1);
        const bool decisive = term.op == Operator::bit_or;
        if ((decisive || term.op == Operator::bit_and) && (left == decisive || right == decisive)) {
            return decisive;
        }
        return left && right ? std::optional(runtime::evaluate(term.op, 1, *left, *right) != 0)
                             : std::nullopt;
    }

    /// Null unless a failure writes nothing, and is sure to lead straight to the next attempt.
    const Step* latch_after_failure() const {
        const Step* step = &steps_[exchange_];
        if (step->may_block() || step->may_race || has_marks(*step) ||
            !std::ranges::all_of(step->writes, [this](const Write& write) {
                return is_own_knowledge(write.cell) || truth_on_failure(write.condition) == false;
            })) {
            return nullptr;
        }
        for (step = &steps_[step->next[0].target];
             step->kind == StepKind::branch ||
             (step->kind == StepKind::merge && step->parameters.empty());) {
            const std::optional<bool> selector =
                step->next.size() > 1 ? truth_on_failure(step->selector) : false;
            if (!selector) {
                return nullptr;
            }
            const auto taken = std::ranges::find(step->next.begin(), step->next.end() - 1,
                                                 Bits{*selector}, &Transfer::value);
            step = &steps_[taken->target];
        }
        return goes_round(*step) ? step : nullptr;
    }

    /// Without a failed attempt a thread knows less, which hides no race.
    bool is_own_knowledge(CellId cell) const {
        const Ghost ghost = problem_.cells[cell].ghost;
        return ghost == Ghost::knows || ghost == Ghost::collected;
    }

    /// A plain store that each attempt makes before it has branched, acquired or read that cell.
    bool is_draft(StepId store, StepId first) const {
        const auto& operation = (*problem_.graph)[steps_[store].node].operation;
        const auto goes_on = [this](const Transfer& each) {
            return steps_[each.target].kind != StepKind::goal;
        };
        const auto is_stored = [&](const Read& read) {
            return !is_ghost(read.cell) &&
                   std::ranges::count(steps_[store].writes, read.cell, &Write::cell) > 0;
        };
        const auto is_detour = [&](const Step& step) {
            return is_acquire(step.order) || std::ranges::count_if(step.next, goes_on) > 1 ||
                   std::ranges::any_of(step.reads, is_stored);
        };
        const auto tolerates = [](const std::vector<Step>& steps) {
            return std::ranges::any_of(steps, &Step::tolerated);
        };
        return problem_.settings.ends_at_first_race() && operation.kind == EventKind::store &&
               !is_atomic(operation.order) && !operation.hidden &&
               std::none_of(&steps_[first], &steps_[store], is_detour) &&
               std::ranges::none_of(problem_.threads, tolerates);
    }

    /// Goes backwards over the steps that can lead to the exchange.
    bool has_no_effect_from(StepId first) const {
        // A later load may acquire more, which must not order an access that it did not.
        const bool acquires = is_acquire(steps_[load_].order);
        if (acquires && !is_acquire(steps_[exchange_].order)) {
            return false;
        }
        std::vector<bool> leads_there(exchange_ - first + 1);
        leads_there.back() = true;
        for (StepId id = exchange_; id-- > first;) {
            const Step& step = steps_[id];
            leads_there[id - first] = std::ranges::any_of(step.next, [&](const Transfer& each) {
                return each.target > id && each.target <= exchange_ &&
                       leads_there[each.target - first];
            });
            if (step.kind == StepKind::back_edge) {
                return false;
            }
            if (!leads_there[id - first] || !is_visible(step.kind)) {
                continue;
            }
            const bool only_reads =
                !has_marks(step) && std::ranges::all_of(step.writes, [this](const Write& write) {
                    return is_own_knowledge(write.cell);
                });
            const bool is_later = id > load_;
            if (step.kind != StepKind::access || step.may_block() || step.may_race ||
                is_fence(problem_, step) || !(only_reads || is_draft(id, first)) ||
                (is_later &&
                 (step.transaction != steps_[load_].transaction || (acquires && !only_reads)))) {
                return false;
            }
        }
        return true;
    }

    const Problem& problem_;
    const Terms& terms_;
    const std::vector<Step>& steps_;
    StepId exchange_;
    StepId load_ = 0;
    TermId matches_ = 0;
};

}  // namespace

bool is_fused_retry(const Problem& problem, StepRef exchange) {
    return problem[exchange].kind == StepKind::access && is_atomic(problem[exchange].order) &&
           !has_store_buffers(problem.settings.model) && !problem.is_weak() &&
           Retry(problem, exchange).is_fused();
}

}  // namespace plait::search
