// Every live variable gets a phi in every block where its incoming values differ, or where one of
// them has just left the loop that defines it. Headers get theirs before the latch's value is
// known; those that prove needless are removed afterwards.
#include <algorithm>
#include <optional>
#include <utility>

#include "frontend/ir/folding.hpp"
#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

template <class Visit>
void for_each_operand(Block& block, const Visit& visit) {
    for (Phi& phi : block.phis) {
        std::ranges::for_each(phi.incoming, visit);
    }
    for (Instruction& instruction : block.instructions) {
        std::ranges::for_each(instruction.operands, visit);
    }
    visit(block.terminator.value);
}

class SsaBuilder {
public:
    explicit SsaBuilder(Function& function)
        : function_(function),
          order_(reverse_postorder(function)),
          live_(live_variables(function)),
          originals_(std::exchange(function.variables, {})),
          current_(originals_.size()) {}

    void run() {
        offer_phis(0);
        for (const BlockId block : order_) {
            place_phis(block);
            rename(block);
            pass_on(block);
        }
        while (remove_needless_phis()) {
        }
    }

private:
    /// One for each live variable. Most go again, so they are made only when the block is reached.
    void offer_phis(BlockId id) {
        Block& block = function_.blocks[id];
        block.phis.resize(live_[id].size(), {none, std::vector<Value>(block.predecessors.size())});
    }

    VariableId define(VariableId original, BlockId block) {
        current_[original] =
            function_.add_variable(originals_[original].width, originals_[original].name);
        loop_of_.push_back(function_.blocks[block].loop);
        replacement_.push_back(current_[original]);
        return current_[original].id;
    }

    /// The one value that `phi` can have, if `block` may use that directly.
    [[nodiscard]] std::optional<Value> sole_value(const Phi& phi, BlockId block) const {
        std::optional<Value> sole;
        for (const Value& value : phi.incoming) {
            if (value.is_variable() && value.id == phi.result) {
                continue;
            }
            if ((sole && *sole != value) ||
                (value.is_variable() && !function_.contains(loop_of_[value.id], block))) {
                return std::nullopt;
            }
            sole = value;
        }
        return sole;
    }

    void place_phis(BlockId block) {
        std::vector<Phi>& phis = function_.blocks[block].phis;
        for (std::size_t index = 0; index < phis.size(); ++index) {
            const VariableId original = live_[block][index];
            if (block == 0) {
                current_[original] = constant(originals_[original].width, 0);
            } else if (const auto sole = sole_value(phis[index], block);
                       sole && !function_.is_header(block)) {
                current_[original] = *sole;
            } else {
                phis[index].result = define(original, block);
            }
        }
        std::erase_if(phis, [](const Phi& phi) { return phi.result == none; });
        phis.shrink_to_fit();
    }

    void use(Value& value) const {
        if (value.is_variable()) {
            value = current_[value.id];
        }
    }

    void rename(BlockId id) {
        Block& block = function_.blocks[id];
        for (Instruction& instruction : std::exchange(block.instructions, {})) {
            for (Value& operand : instruction.operands) {
                use(operand);
            }
            if (instruction.result != none) {
                const Variable& original = originals_[instruction.result];
                if (const auto folded = fold(instruction, original.width)) {
                    current_[instruction.result] = *folded;
                    if (original.declaration != 0) {
                        block.instructions.push_back({.op = Op::show,
                                                      .operands = {*folded},
                                                      .code = original.declaration,
                                                      .origin = instruction.origin});
                    }
                    if (folded->is_variable() && function_.variables[folded->id].name.empty()) {
                        function_.variables[folded->id].name = original.name;
                    }
                    continue;
                }
                instruction.result = define(instruction.result, id);
            }
            if (instruction.found != none) {
                instruction.found = define(instruction.found, id);
            }
            block.instructions.push_back(std::move(instruction));
        }
        use(block.terminator.value);
    }

    void pass_on(BlockId block) {
        for (const BlockId target : function_.blocks[block].terminator.targets) {
            Block& next = function_.blocks[target];
            if (next.phis.empty()) {
                offer_phis(target);
            }
            const auto edge =
                std::ranges::find(next.predecessors, block) - next.predecessors.begin();
            for (std::size_t index = 0; index < live_[target].size(); ++index) {
                next.phis[index].incoming[edge] = current_[live_[target][index]];
            }
        }
    }

    bool remove_needless_phis() {
        bool changed = false;
        for (const BlockId id : order_) {
            Block& block = function_.blocks[id];
            for_each_operand(block, [&](Value& value) {
                while (value.is_variable() && replacement_[value.id] != value) {
                    value = replacement_[value.id];
                }
            });
            const auto replace = [&](const Phi& phi) {
                const std::optional<Value> sole = sole_value(phi, id);
                if (sole) {
                    replacement_[phi.result] = *sole;
                }
                return sole.has_value();
            };
            changed = std::erase_if(block.phis, replace) > 0 || changed;
        }
        return changed;
    }

    Function& function_;
    std::vector<BlockId> order_;
    std::vector<std::vector<VariableId>> live_;
    std::vector<Variable> originals_;
    /// By original variable.
    std::vector<Value> current_;
    /// By SSA variable.
    std::vector<LoopId> loop_of_;
    std::vector<Value> replacement_;
};

}  // namespace

void build_ssa(Function& function) {
    SsaBuilder(function).run();
}

std::vector<bool> needed_variables(const Function& function) {
    std::vector<const std::vector<Value>*> inputs(function.variables.size());
    std::vector<Value> pending;
    for (const Block& block : function.blocks) {
        for (const Phi& phi : block.phis) {
            inputs[phi.result] = &phi.incoming;
        }
        for (const Instruction& instruction : block.instructions) {
            if (instruction.has_effect()) {
                pending.insert(pending.end(), instruction.operands.begin(),
                               instruction.operands.end());
            } else if (instruction.op != Op::show) {
                inputs[instruction.result] = &instruction.operands;
            }
        }
        pending.push_back(block.terminator.value);
    }
    std::vector<bool> needed(function.variables.size());
    while (!pending.empty()) {
        const Value value = pending.back();
        pending.pop_back();
        if (value.is_variable() && !needed[value.id]) {
            needed[value.id] = true;
            if (const auto* operands = inputs[value.id]) {
                pending.insert(pending.end(), operands->begin(), operands->end());
            }
        }
    }
    return needed;
}

void remove_dead_code(Function& function) {
    std::vector<bool> needed = needed_variables(function);
    keep_shown_values(function, needed);
    for (Block& block : function.blocks) {
        std::erase_if(block.phis, [&](const Phi& phi) { return !needed[phi.result]; });
        std::erase_if(block.instructions, [&](const Instruction& instruction) {
            return !instruction.has_effect() && instruction.op != Op::show &&
                   !needed[instruction.result];
        });
        for (Instruction& instruction : block.instructions) {
            if (class_of(instruction.op) == OpClass::call && instruction.result != none &&
                !needed[instruction.result]) {
                instruction.result = none;
            }
        }
    }
}

}  // namespace plait::frontend
