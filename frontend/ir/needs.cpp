#include "frontend/ir/needs.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "frontend/ir/graph.hpp"

namespace plait::frontend {
namespace {

using Kind = Terminator::Kind;

bool has_own_effect(const Instruction& step) {
    return step.has_effect() && step.op != Op::probe && step.op != Op::call;
}

bool is_inert_call(const std::vector<Needs>& needs, const Instruction& call) {
    const Needs& callee = needs[call.code];
    return callee.is_inert && call.operands.size() >= callee.parameters.size();
}

/// Adds to what one function needs, given what is known of the others.
class FunctionNeeds {
public:
    FunctionNeeds(const Function& function, const std::vector<bool>& counted,
                  std::vector<Needs>& all, FunctionId id)
        : function_(function),
          all_(all),
          needs_(all[id]),
          definitions_(definitions_of(function)),
          order_(reverse_postorder(function)),
          next_(function.blocks.size()) {
        for (LoopId loop = 0; loop < function.loops.size(); ++loop) {
            if (!counted[loop]) {
                need_loops(function.loops[loop].latch);
            }
        }
    }

    void run() {
        do {
            grew_ = false;
            for (auto id = order_.rbegin(); id != order_.rend(); ++id) {
                visit(*id);
            }
        } while (grew_);
    }

private:
    /// The first needed block on a path, and whence the path enters it if a phi tells. All returns
    /// of a result that nobody needs are alike.
    using Arrival = std::pair<BlockId, BlockId>;

    void need_block(BlockId id) {
        grew_ |= !needs_.blocks[id];
        needs_.blocks[id] = true;
    }

    /// Only effects and header phis need the loops around them. What uses neither is the same in
    /// each iteration, as the check of a shift in a delay's limit is, so the first will do.
    void need_loops(BlockId id) {
        need_block(id);
        for (LoopId loop = function_.blocks[id].loop; loop != none;
             loop = function_.loops[loop].parent) {
            need_block(function_.loops[loop].latch);
        }
    }

    void need(const Value& root) {
        for (std::vector<Value> pending{root}; !pending.empty();) {
            const Value value = pending.back();
            pending.pop_back();
            if (!value.is_variable() || needs_.variables[value.id]) {
                continue;
            }
            needs_.variables[value.id] = grew_ = true;
            const auto [block, step, phi] = definitions_[value.id];
            need_block(block);
            if (phi != nullptr) {
                if (function_.is_header(block)) {
                    need_loops(block);
                }
                pending.insert(pending.end(), phi->incoming.begin(), phi->incoming.end());
            } else if (step->op == Op::parameter) {
                needs_.parameters[step->code] = true;
            } else if (step->op == Op::call) {
                all_[step->code].result = true;
            } else {
                pending.insert(pending.end(), step->operands.begin(), step->operands.end());
            }
        }
    }

    std::optional<Arrival> arrival(BlockId from, BlockId target) const {
        const LoopId loop = function_.blocks[from].loop;
        if (loop != none && function_.loops[loop].latch == from) {
            return std::nullopt;
        }
        if (!needs_.blocks[target]) {
            return next_[target];
        }
        const bool tells =
            std::ranges::any_of(function_.blocks[target].phis,
                                [this](const Phi& phi) { return needs_.variables[phi.result]; });
        return Arrival{target, tells ? from : none};
    }

    /// A branch is needed if its arms come to different things. A way round a loop of which
    /// nothing is needed comes to nothing: the loop ends, by one of the other ways.
    void visit_terminator(BlockId id) {
        const Terminator& end = function_.blocks[id].terminator;
        if (end.kind == Kind::give_back && !needs_.result) {
            next_[id] = Arrival{none, none};
            return;
        }
        bool decides = end.targets.empty();
        next_[id].reset();
        for (const BlockId target : end.targets) {
            const std::optional<Arrival> next = arrival(id, target);
            decides |= next && next_[id] && next != next_[id];
            next_[id] = next ? next : next_[id];
        }
        if (decides) {
            needs_.branches[id] = true;
            need_block(id);
            need(end.value);
        }
    }

    void visit(BlockId id) {
        visit_terminator(id);
        const std::vector<Instruction>& steps = function_.blocks[id].instructions;
        for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
            const bool is_call = step->op == Op::call;
            if (is_call ? !is_needed_call(all_, needs_, *step) : !has_own_effect(*step)) {
                continue;
            }
            need_loops(id);
            for (std::size_t position = 0; position < step->operands.size(); ++position) {
                if (!is_call || is_needed_argument(all_[step->code], position)) {
                    need(step->operands[position]);
                }
            }
        }
    }

    const Function& function_;
    std::vector<Needs>& all_;
    Needs& needs_;
    std::vector<Definition> definitions_;
    std::vector<BlockId> order_;
    /// By block: what comes after it.
    std::vector<std::optional<Arrival>> next_;
    bool grew_ = false;
};

bool is_inert(const Function& function, const std::vector<bool>& counted,
              const std::vector<Needs>& needs) {
    const auto is_harmless = [&](const Instruction& step) {
        return step.op == Op::call ? is_inert_call(needs, step) : !has_own_effect(step);
    };
    return std::ranges::count(counted, false) == 0 &&
           std::ranges::all_of(function.blocks, [&](const Block& block) {
               const Terminator& end = block.terminator;
               return (!end.targets.empty() || end.kind == Kind::give_back) &&
                      std::ranges::all_of(block.instructions, is_harmless);
           });
}

}  // namespace

bool is_needed_call(const std::vector<Needs>& needs, const Needs& caller, const Instruction& call) {
    return !is_inert_call(needs, call) || (call.result != none && caller.variables[call.result]);
}

bool is_needed_argument(const Needs& callee, std::size_t position) {
    return position >= callee.parameters.size() || callee.parameters[position];
}

std::vector<Needs> find_needs(const Module& module) {
    const std::size_t count = module.functions.size();
    std::vector<Needs> needs;
    std::vector<std::vector<bool>> counted;
    std::vector<std::set<FunctionId>> callers(count);
    std::vector<std::set<FunctionId>> callees(count);
    std::set<FunctionId> all;
    for (const Function& function : module.functions) {
        const auto id = static_cast<FunctionId>(needs.size());
        all.insert(id);
        counted.push_back(find_counted_loops(function));
        needs.push_back({.parameters = std::vector<bool>(function.parameter_count),
                         .variables = std::vector<bool>(function.variables.size()),
                         .blocks = std::vector<bool>(function.blocks.size()),
                         .branches = std::vector<bool>(function.blocks.size())});
        for (const Block& block : function.blocks) {
            for (const Instruction& step : block.instructions) {
                if (step.op == Op::call) {
                    callers[step.code].insert(id);
                    callees[id].insert(step.code);
                }
            }
        }
    }
    for (const FunctionId id : module.addressed) {
        needs[id].result = true;
    }

    // Callees tend to follow their callers. A recursive function is never found to be inert.
    for (std::set<FunctionId> stale = all; !stale.empty();) {
        const FunctionId id = stale.extract(std::prev(stale.end())).value();
        if (!needs[id].is_inert && is_inert(module.functions[id], counted[id], needs)) {
            needs[id].is_inert = true;
            stale.insert(callers[id].begin(), callers[id].end());
        }
    }
    // By function: whether its result was needed when it was last looked at.
    std::vector<bool> had_result(count);
    for (std::set<FunctionId> stale = all; !stale.empty();) {
        const FunctionId id = stale.extract(std::prev(stale.end())).value();
        const std::vector<bool> parameters = needs[id].parameters;
        had_result[id] = needs[id].result;
        FunctionNeeds(module.functions[id], counted[id], needs, id).run();
        if (needs[id].parameters != parameters) {
            stale.insert(callers[id].begin(), callers[id].end());
        }
        std::ranges::copy_if(
            callees[id], std::inserter(stale, stale.end()),
            [&](FunctionId callee) { return needs[callee].result != had_result[callee]; });
    }
    return needs;
}

}  // namespace plait::frontend
