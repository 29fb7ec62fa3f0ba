// Conditional constant propagation, before SSA so that folded branches never shape the loops.
#include <optional>
#include <set>

#include "frontend/ir/folding.hpp"
#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

/// What is known of a variable is a constant, or else the variable itself.
class ConstantPropagation {
public:
    explicit ConstantPropagation(Function& function)
        : function_(function),
          live_(live_variables(function)),
          known_at_(function.blocks.size()),
          reached_(function.blocks.size()),
          known_(function.variables.size()) {}

    void run() {
        for (const VariableId variable : live_[0]) {
            known_[variable] = constant(function_.variables[variable].width, 0);
        }
        flow_into(0);
        while (!pending_.empty()) {
            const BlockId block = pending_.extract(pending_.begin()).value();
            Block scratch = function_.blocks[block];
            rewrite(block, scratch);
            const Terminator& end = scratch.terminator;
            if (end.kind == Terminator::Kind::branch && end.value.is_constant()) {
                flow_into(end.targets[end.value.is(0) ? 1 : 0]);
                continue;
            }
            for (const BlockId target : end.targets) {
                flow_into(target);
            }
        }
        for (BlockId block = 0; block < function_.blocks.size(); ++block) {
            if (reached_[block]) {
                rewrite(block, function_.blocks[block]);
            }
        }
    }

private:
    void flow_into(BlockId block) {
        if (!reached_[block]) {
            reached_[block] = true;
            pending_.insert(block);
            for (const VariableId variable : live_[block]) {
                known_at_[block].push_back(known_[variable]);
            }
        }
        for (std::size_t index = 0; index < live_[block].size(); ++index) {
            Value& known = known_at_[block][index];
            if (!known.is_variable() && known != known_[live_[block][index]]) {
                known = function_.value_of(live_[block][index]);
                pending_.insert(block);
            }
        }
    }

    void substitute(Value& value) const {
        if (value.is_variable()) {
            value = known_[value.id];
        }
    }

    void rewrite(BlockId id, Block& block) {
        for (std::size_t index = 0; index < live_[id].size(); ++index) {
            known_[live_[id][index]] = known_at_[id][index];
        }
        for (Instruction& instruction : block.instructions) {
            for (Value& operand : instruction.operands) {
                substitute(operand);
            }
            if (instruction.found != none) {
                known_[instruction.found] = function_.value_of(instruction.found);
            }
            if (instruction.result != none) {
                const Value result = function_.value_of(instruction.result);
                const std::optional<Value> folded = fold(instruction, result.width);
                known_[result.id] = folded && !folded->is_variable() ? *folded : result;
            }
        }
        substitute(block.terminator.value);
    }

    Function& function_;
    std::vector<std::vector<VariableId>> live_;
    /// Parallel to `live_`.
    std::vector<std::vector<Value>> known_at_;
    std::vector<bool> reached_;
    std::vector<Value> known_;
    std::set<BlockId> pending_;
};

}  // namespace

void propagate_constants(Function& function) {
    ConstantPropagation(function).run();
}

}  // namespace plait::frontend
