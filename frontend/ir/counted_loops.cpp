// Loops that surely end, whatever values they are entered with.
#include <algorithm>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/needs.hpp"

namespace plait::frontend {
namespace {

class CountedLoops {
public:
    explicit CountedLoops(const Function& function)
        : function_(function),
          dominators_(immediate_dominators(function)),
          definitions_(definitions_of(function)) {}

    /// Some test that every iteration makes must leave the loop for some value of a counter.
    bool is_counted(LoopId id) const {
        const Loop& loop = function_.loops[id];
        for (BlockId block = loop.latch; block != loop.preheader; block = dominators_[block]) {
            const Terminator& end = function_.blocks[block].terminator;
            for (std::size_t edge = 0; end.kind == Terminator::Kind::branch && edge < 2; ++edge) {
                if (!function_.contains(id, end.targets[edge]) &&
                    comes_to(id, end.value, edge == 0)) {
                    return true;
                }
            }
        }
        return false;
    }

private:
    const Instruction* binary_for(const Value& value) const {
        const Instruction* step =
            value.is_variable() ? definitions_[value.id].instruction : nullptr;
        return step != nullptr && step->op == Op::binary ? step : nullptr;
    }

    /// The instruction that makes `value` by adding or subtracting a constant, or null.
    const Instruction* offset_for(const Value& value) const {
        const Instruction* step = binary_for(value);
        const bool adds = step != nullptr && (step->code == PLAIT_ADD || step->code == PLAIT_SUB);
        return adds && step->operands[1].is_constant() ? step : nullptr;
    }

    /// Whether the value moves by an odd step in each iteration, and so takes all values in turn.
    bool is_counter(LoopId id, Value value) const {
        if (const Instruction* offset = offset_for(value)) {
            value = offset->operands[0];
        }
        const Loop& loop = function_.loops[id];
        if (!value.is_variable() || definitions_[value.id].phi == nullptr ||
            definitions_[value.id].block != loop.header) {
            return false;
        }
        const std::size_t back =
            function_.blocks[loop.header].predecessors[0] == loop.latch ? 0 : 1;
        const Instruction* step = offset_for(definitions_[value.id].phi->incoming[back]);
        return step != nullptr && step->operands[0] == value && (step->operands[1].bits & 1) != 0;
    }

    bool is_invariant(LoopId loop, const Value& value, unsigned depth = 4) const {
        if (!value.is_variable() || !function_.contains(loop, definitions_[value.id].block)) {
            return true;
        }
        const Instruction* step = definitions_[value.id].instruction;
        return depth > 0 && step != nullptr && class_of(step->op) == OpClass::arithmetic &&
               std::ranges::all_of(step->operands, [&](const Value& operand) {
                   return is_invariant(loop, operand, depth - 1);
               });
    }

    /// Whether `condition` compares a counter with a limit, and is `wanted` for some count.
    bool comes_to(LoopId loop, const Value& condition, bool wanted) const {
        const Instruction* test = binary_for(condition);
        if (test == nullptr ||
            class_of(static_cast<plait_operator>(test->code)) != OperatorClass::comparison) {
            return false;
        }
        const std::size_t counter = is_counter(loop, test->operands[0]) ? 0 : 1;
        const Value& limit = test->operands[1 - counter];
        if (!is_counter(loop, test->operands[counter]) || !is_invariant(loop, limit)) {
            return false;
        }
        switch (test->code) {
            case PLAIT_EQ:
            case PLAIT_NE: return true;
            case PLAIT_ULT:
            case PLAIT_SLT: return !wanted || can_be_passed(limit, test->code == PLAIT_SLT);
            default: return wanted || can_be_passed(limit, test->code == PLAIT_SLE);
        }
    }

    /// Whether there are values on both sides of it.
    static bool can_be_passed(const Value& limit, bool is_signed) {
        const Bits lowest = is_signed ? Bits{1} << (limit.width - 1) : 0;
        return limit.is_constant() && limit.bits != lowest &&
               limit.bits != (~lowest & low_bits(limit.width));
    }

    const Function& function_;
    std::vector<BlockId> dominators_;
    std::vector<Definition> definitions_;
};

}  // namespace

std::vector<bool> find_counted_loops(const Function& function) {
    std::vector<bool> counted;
    if (!function.loops.empty()) {
        const CountedLoops loops(function);
        for (LoopId loop = 0; loop < function.loops.size(); ++loop) {
            counted.push_back(loops.is_counted(loop));
        }
    }
    return counted;
}

}  // namespace plait::frontend
