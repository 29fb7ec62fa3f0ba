// A loop may go round in a circle although its locals change in every iteration:
//
//     for (slot = 0, tries = 0; !full[slot]; slot = (slot + 1) % 4) tries++;
//
// What it does next depends on `slot` and on memory, but not on `tries`. So the runtime can tell
// from `slot` that the loop is where it was before.
#include <algorithm>
#include <set>

#include "frontend/ir/graph.hpp"
#include "frontend/ir/passes.hpp"

namespace plait::frontend {
namespace {

class Circles {
public:
    explicit Circles(const Function& function)
        : function_(function), definitions_(definitions_of(function)) {}

    std::optional<std::vector<VariableId>> steering_phis(LoopId loop) const {
        const std::set<VariableId> steering = steering_variables(loop);
        std::vector<VariableId> phis;
        for (const Phi& phi : function_.blocks[function_.loops[loop].header].phis) {
            if (steering.contains(phi.result)) {
                if (keeps_moving(loop, phi)) {
                    return std::nullopt;
                }
                phis.push_back(phi.result);
            }
        }
        return phis;
    }

private:
    bool is_set_in(LoopId loop, const Value& value) const {
        return value.is_variable() && definitions_[value.id].block != none &&
               function_.contains(loop, definitions_[value.id].block);
    }

    /// Those of the loop's variables that its branches and effects depend on.
    std::set<VariableId> steering_variables(LoopId loop) const {
        std::vector<Value> pending;
        const auto add = [&](const std::vector<Value>& values) {
            pending.insert(pending.end(), values.begin(), values.end());
        };
        for (BlockId block = 0; block < function_.blocks.size(); ++block) {
            if (!function_.contains(loop, block)) {
                continue;
            }
            pending.push_back(function_.blocks[block].terminator.value);
            for (const Instruction& step : function_.blocks[block].instructions) {
                if (step.has_effect()) {
                    add(step.operands);
                }
            }
        }
        std::set<VariableId> found;
        while (!pending.empty()) {
            const Value value = pending.back();
            pending.pop_back();
            if (is_set_in(loop, value) && found.insert(value.id).second) {
                const Definition& source = definitions_[value.id];
                add(source.phi != nullptr ? source.phi->incoming : source.instruction->operands);
            }
        }
        return found;
    }

    /// Whether it takes the same step in each iteration, and has room for more than a run makes.
    bool keeps_moving(LoopId loop, const Phi& phi) const {
        constexpr unsigned least_width = 32;
        const Value own = function_.value_of(phi.result);
        return own.width >= least_width &&
               std::ranges::any_of(phi.incoming, [&](const Value& next) {
                   const Instruction* step =
                       is_set_in(loop, next) ? definitions_[next.id].instruction : nullptr;
                   return step != nullptr && step->op == Op::binary &&
                          (step->code == PLAIT_ADD || step->code == PLAIT_SUB) &&
                          step->operands[0] == own && !is_set_in(loop, step->operands[1]);
               });
    }

    const Function& function_;
    std::vector<Definition> definitions_;
};

}  // namespace

void find_circles(Function& function) {
    if (function.loops.empty()) {
        return;
    }
    const Circles circles(function);
    for (LoopId loop = 0; loop < function.loops.size(); ++loop) {
        function.loops[loop].steering = circles.steering_phis(loop);
    }
}

}  // namespace plait::frontend
