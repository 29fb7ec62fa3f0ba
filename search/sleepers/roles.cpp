#include "search/sleepers/roles.hpp"

#include <optional>
#include <set>

namespace plait::search {

namespace {

class RoleFinder {
public:
    explicit RoleFinder(const Problem& problem) : problem_(problem), terms_(problem.terms) {}

    SleepRoles run() {
        for_each_step(problem_, [this](StepRef at, const Step& step) { add_step(at, step); });
        drop_unsuited();
        if (!roles_.empty()) {
            rule_out_other_uses();
            drop_unsuited();
        }
        for (ThreadId thread = 0; !roles_.empty() && thread < problem_.threads.size(); ++thread) {
            if (!waits_at_once(thread)) {
                return {};
            }
        }
        return std::move(roles_);
    }

private:
    using Act = SleepRole::Act;

    bool is_candidate(CellId id) const {
        const Cell& cell = problem_.cells[id];
        return cell.kind == CellKind::hidden && cell.width == runtime::max_width &&
               cell.initial == 0;
    }

    /// The other operand, if `id` applies `op` to `operand`; or else 0.
    TermId beside(TermId id, Operator op, TermId operand) const {
        const runtime::Term& term = terms_[id];
        return term.op != op || operand == 0 ? 0
               : term.operands[0] == operand ? term.operands[1]
               : term.operands[1] == operand ? term.operands[0]
                                             : 0;
    }

    /// What `id` compares with zero, or 0.
    TermId tested_by(TermId id) const {
        const runtime::Term& term = terms_[id];
        return term.op == Operator::equal && terms_.is_constant(term.operands[1], 0)
                   ? term.operands[0]
                   : 0;
    }

    /// It clears a chosen bit, or the lowest if that is clear.
    bool clears_one(TermId value, TermId old) const {
        if (terms_[value].op != Operator::select) {
            return false;
        }
        const auto [is_clear, without_lowest, without_chosen] = terms_[value].operands;
        const TermId bit = beside(tested_by(is_clear), Operator::bit_and, old);
        const TermId less_one = beside(without_lowest, Operator::bit_and, old);
        const TermId others = beside(without_chosen, Operator::bit_and, old);
        return terms_[bit].op == Operator::shift_left &&
               terms_.is_constant(terms_[bit].operands[0], 1) &&
               terms_.is_constant(beside(less_one, Operator::add, old), ~Bits{0}) &&
               terms_.is_constant(beside(others, Operator::bit_xor, bit), ~Bits{0});
    }

    bool is_own_bit(TermId id, ThreadId thread) const {
        return thread < runtime::max_width && terms_.is_constant(id, Bits{1} << thread);
    }

    std::optional<Act> act_of(StepRef at, const Write& write) const {
        const Step& step = problem_[at];
        const auto read = std::ranges::find(step.reads, write.cell, &Read::cell);
        const TermId old = read != step.reads.end() ? read->variable : 0;
        if (write.condition != Terms::yes || step.may_block() || roles_.contains(at)) {
            return std::nullopt;
        }
        if (terms_.is_constant(write.value, 0)) {
            return Act::wakes_all;
        }
        if (is_own_bit(beside(write.value, Operator::add, old), at.thread)) {
            return Act::falls_asleep;
        }
        return clears_one(write.value, old) ? std::optional(Act::wakes_one) : std::nullopt;
    }

    void add_step(StepRef at, const Step& step) {
        for (const Write& write : step.writes) {
            if (!is_candidate(write.cell)) {
                continue;
            }
            if (const std::optional<Act> act = act_of(at, write)) {
                roles_[at] = {*act, write.cell};
            } else {
                unsuited_.insert(write.cell);
            }
        }
        for (const Read& read : step.reads) {
            if (!is_candidate(read.cell)) {
                continue;
            }
            cell_read_by_[read.variable] = read.cell;
            const TermId bit = beside(tested_by(step.enabled), Operator::bit_and, read.variable);
            if (is_own_bit(bit, at.thread) && step.reads.size() == 1 && step.writes.empty() &&
                !step.may_race) {
                roles_[at] = {Act::awakes, read.cell};
                sleepers_[read.cell].insert(at.thread);
            }
        }
    }

    bool has_lookalikes(const std::set<ThreadId>& threads) const {
        std::set<std::size_t> sizes;
        return std::ranges::any_of(threads, [&](ThreadId thread) {
            return !sizes.insert(problem_.threads[thread].size()).second;
        });
    }

    void drop_unsuited() {
        std::erase_if(roles_, [this](const auto& entry) {
            const CellId cell = entry.second.cell;
            return unsuited_.contains(cell) || !has_lookalikes(sleepers_[cell]);
        });
    }

    void rule_out(TermId variable) {
        if (const auto read = cell_read_by_.find(variable); read != cell_read_by_.end()) {
            unsuited_.insert(read->second);
        }
    }

    /// Whether the step needs `root` for its role alone.
    bool is_of_role(StepRef at, TermId root) const {
        const auto role = roles_.find(at);
        if (role == roles_.end()) {
            return false;
        }
        const Step& step = problem_[at];
        if (role->second.act == Act::awakes) {
            return root == step.enabled && step.next[0].arguments.empty();
        }
        return std::ranges::count(step.next[0].arguments, root) == 0 &&
               std::ranges::all_of(step.writes, [&](const Write& write) {
                   return (write.value == root) == (write.cell == role->second.cell);
               });
    }

    void rule_out_other_uses() {
        const auto skips = [this](StepRef at, TermId root) {
            rule_out(root);
            return is_of_role(at, root);
        };
        for_each_needed_term(problem_, skips, [this](TermId id) {
            if (tested_by(id) == 0) {
                std::ranges::for_each(terms_[id].children(),
                                      [this](TermId each) { rule_out(each); });
            }
        });
    }

    /// Each path from falling asleep leads to a wait at the same address, or to a goal; and no
    /// other path leads to a wait.
    bool waits_at_once(ThreadId thread) const {
        const std::vector<Step>& steps = problem_.threads[thread];
        // By step, once a path has come to it: the event at which it has fallen asleep, or 0.
        std::vector<std::optional<runtime::NodeId>> asleep_since(steps.size());
        std::uint32_t transaction = none;
        for (StepId id = 0; id < steps.size(); ++id) {
            const Step& step = steps[id];
            runtime::NodeId since = asleep_since[id].value_or(0);
            const auto role = roles_.find({thread, id});
            const auto does = [&](Act act) {
                return role != roles_.end() && role->second.act == act;
            };
            if (does(Act::awakes)) {
                if (since == 0 || address_of(std::exchange(since, 0)) != address_of(step.node)) {
                    return false;
                }
            } else if (since != 0 && step.kind != StepKind::goal &&
                       (role != roles_.end() || step.next.empty() || goes_round(step) ||
                        (is_visible(step.kind) && step.transaction != transaction))) {
                return false;
            } else if (does(Act::falls_asleep)) {
                since = step.node;
                transaction = step.transaction;
            }
            for (const Transfer& transfer : step.next) {
                std::optional<runtime::NodeId>& known = asleep_since[transfer.target];
                if (std::exchange(known, since).value_or(since) != since) {
                    return false;
                }
            }
        }
        return true;
    }

    TermId address_of(runtime::NodeId node) const {
        return (*problem_.graph)[node].operation.subject;
    }

    const Problem& problem_;
    const Terms& terms_;
    SleepRoles roles_;
    std::map<TermId, CellId> cell_read_by_;
    std::map<CellId, std::set<ThreadId>> sleepers_;
    std::set<CellId> unsuited_;
};

}  // namespace

SleepRoles find_sleep_roles(const Problem& problem) {
    return RoleFinder(problem).run();
}

}  // namespace plait::search
