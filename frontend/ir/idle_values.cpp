// A waiting loop often counts, only to decide how to pass the time:
//
//     for (n = 0; exchange(&lock, 1); n++)      for (; exchange(&lock, 1);)
//         if (n < 100) pause();                     if (1) pause();
//         else usleep(n);                           else usleep(0);
//
// No effect depends on `n`, nor on which arm runs. On the right the count is dead code, so an
// iteration can be a stutter. A delay loop is left at its first test.
//
// Any idle value could go. But coverage and the debugger cannot show what is gone, so this drops
// only what comes from a loop's counts, and the branches that decide on idle calls in a loop.
#include <algorithm>
#include <set>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/needs.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

class IdleValues {
public:
    explicit IdleValues(Module& module) : module_(module), needs_(find_needs(module)) {
        for (const Function& function : module.functions) {
            losses_.push_back({.variables = std::vector<bool>(function.variables.size())});
        }
    }

    void run() {
        do {
            grew_ = false;
            for (FunctionId id = 0; id < module_.functions.size(); ++id) {
                for (const BlockId block : reverse_postorder(module_.functions[id])) {
                    visit(id, block);
                }
            }
        } while (grew_);
    }

private:
    /// The idle values of a function that are no longer those of the source.
    struct Losses {
        std::vector<bool> variables;
        std::set<std::size_t> parameters = {};
        bool result = false;
        /// Some branch is settled, so any idle phi may take the wrong value.
        bool paths = false;
        /// Some loop calls the function, at first or second hand.
        bool is_looped = false;
    };

    void set(bool& fact, bool holds) {
        grew_ |= holds && !fact;
        fact |= holds;
    }

    bool is_lost(FunctionId id, const Value& value) const {
        return value.is_variable() && losses_[id].variables[value.id];
    }

    bool lose(FunctionId id, VariableId variable) {
        if (variable == none || needs_[id].variables[variable]) {
            return false;
        }
        grew_ |= !losses_[id].variables[variable];
        losses_[id].variables[variable] = true;
        return true;
    }

    /// False if the value stays.
    bool drop(FunctionId id, Value& value) const {
        if (!is_lost(id, value)) {
            return false;
        }
        value = constant(value.width, 0);
        return true;
    }

    void visit(FunctionId id, BlockId block_id) {
        Function& function = module_.functions[id];
        Block& block = function.blocks[block_id];
        const auto lost = [&](const Value& value) { return is_lost(id, value); };
        const bool is_looped = losses_[id].is_looped || block.loop != none;
        for (const Phi& phi : block.phis) {
            if (function.is_header(block_id) || losses_[id].paths ||
                std::ranges::any_of(phi.incoming, lost)) {
                lose(id, phi.result);
            }
        }
        skip_idle_calls(id, block);
        for (Instruction& step : block.instructions) {
            bool is_wrong = std::ranges::any_of(step.operands, lost);
            if (step.op == Op::call) {
                set(losses_[step.code].is_looped, is_looped);
                drop_arguments(id, step);
                is_wrong = (is_wrong && needs_[step.code].is_inert) || losses_[step.code].result;
            } else if (step.op == Op::parameter) {
                is_wrong = losses_[id].parameters.contains(step.code);
            }
            step.is_lost |= is_wrong && lose(id, step.result);
        }
        Terminator& end = block.terminator;
        if (end.kind == Terminator::Kind::give_back) {
            set(losses_[id].result, drop(id, end.value));
        } else if (end.kind == Terminator::Kind::branch && end.value.is_variable() &&
                   !needs_[id].branches[block_id] &&
                   (lost(end.value) || (is_looped && decides_on_call(id, end)))) {
            settle(id, block);
        }
    }

    /// The callee needs the value for other callers' sake, and might take very long with 0.
    bool computes_with_lost_value(FunctionId id, const Instruction& call) const {
        for (std::size_t position = 0; position < call.operands.size(); ++position) {
            if (is_lost(id, call.operands[position]) &&
                is_needed_argument(needs_[call.code], position)) {
                return true;
            }
        }
        return false;
    }

    void skip_idle_calls(FunctionId id, Block& block) {
        Function& function = module_.functions[id];
        for (Instruction& step : block.instructions) {
            if (step.op == Op::call && computes_with_lost_value(id, step)) {
                stop_counting(function, step);
                const unsigned width =
                    step.result != none ? function.variables[step.result].width : 1;
                step = {.operands = {constant(width, 0)}, .result = step.result, .is_lost = true};
                lose(id, step.result);
            }
        }
        std::erase_if(block.instructions, [](const Instruction& step) {
            return step.op == Op::copy && step.result == none;
        });
    }

    void drop_arguments(FunctionId id, Instruction& call) {
        for (std::size_t position = 0; position < call.operands.size(); ++position) {
            if (drop(id, call.operands[position])) {
                grew_ |= losses_[call.code].parameters.insert(position).second;
            }
        }
    }

    /// The blocks from an idle branch up to the next needed one.
    std::set<BlockId> region_of(FunctionId id, const Terminator& branch) const {
        std::set<BlockId> region;
        for (std::vector<BlockId> pending = branch.targets; !pending.empty();) {
            const BlockId next = pending.back();
            pending.pop_back();
            if (!needs_[id].blocks[next] && region.insert(next).second) {
                std::ranges::copy(module_.functions[id].blocks[next].terminator.targets,
                                  std::back_inserter(pending));
            }
        }
        return region;
    }

    bool decides_on_call(FunctionId id, const Terminator& branch) const {
        return std::ranges::any_of(branch.targets, [&](BlockId arm) {
            const Block& block = module_.functions[id].blocks[arm];
            return block.predecessors.size() == 1 &&
                   std::ranges::count(block.instructions, Op::call, &Instruction::op) > 0;
        });
    }

    void settle(FunctionId id, Block& block) {
        Function& function = module_.functions[id];
        // To leave by every way out includes the one that ends a counted loop.
        block.terminator.value =
            constant(1, function.contains(block.loop, block.terminator.targets[1]));
        set(losses_[id].paths, true);
        stop_counting(function, block.terminator);
        for (const BlockId skipped : region_of(id, block.terminator)) {
            stop_counting(function, function.blocks[skipped]);
        }
    }

    static void stop_counting(Function& function, const Terminator& end) {
        for (const std::vector<ProbeId>& probes : end.probes) {
            std::ranges::copy(probes, std::back_inserter(function.uncounted_probes));
        }
    }

    /// Coverage cannot tell any more whether the block runs, nor what it calls.
    void stop_counting(Function& function, const Block& block) {
        for (const Instruction& step : block.instructions) {
            stop_counting(function, step);
        }
        stop_counting(function, block.terminator);
    }

    void stop_counting(Function& function, const Instruction& step) {
        if (step.op == Op::probe) {
            function.uncounted_probes.push_back(step.code);
        } else if (step.op == Op::call && uncounted_.insert(step.code).second) {
            Function& callee = module_.functions[step.code];
            for (const Block& inner : callee.blocks) {
                stop_counting(callee, inner);
            }
        }
    }

    Module& module_;
    /// By function.
    std::vector<Needs> needs_;
    std::vector<Losses> losses_;
    std::set<FunctionId> uncounted_;
    bool grew_ = false;
};

}  // namespace

void drop_idle_values(Module& module) {
    IdleValues(module).run();
}

}  // namespace plait::frontend
