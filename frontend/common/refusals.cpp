#include "frontend/common/refusals.hpp"

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "frontend/common/memory_orders.hpp"

namespace plait::frontend {
namespace {

/// The reason, if the function is a library model that does nothing but refuse.
std::optional<std::string> refusal_of_model(const Module& module, const Function& model) {
    if (!module.origins[model.origin].in_library || model.blocks.empty()) {
        return std::nullopt;
    }
    for (const Instruction& step : model.blocks[0].instructions) {
        if (step.op == Op::call_native && module.natives[step.code] == "refusal" &&
            step.operands[0].kind == Value::Kind::global) {
            return module.globals[step.operands[0].id].image;
        }
    }
    return std::nullopt;
}

std::vector<BlockId> ways_on(const Terminator& end) {
    if (end.kind == Terminator::Kind::refuse && end.resumes != none) {
        return {end.resumes};
    }
    if (end.kind == Terminator::Kind::branch && end.value.is_constant()) {
        return {end.targets[end.value.is(0) ? 1 : 0]};
    }
    return end.targets;
}

}  // namespace

SiteTable reachable_refusals(const Module& module) {
    SiteTable refusals;
    const auto add = [&](Origin origin, const std::string& reason) {
        // An order that is passed as an argument is seldom one that C forbids.
        if (!module.origins[origin].in_library && !is_order_refusal(reason)) {
            refusals.push_back(module.origins[origin]);
            refusals.back().text = reason;
        }
    };
    std::vector<std::pair<FunctionId, BlockId>> pending{{module.start, 0}};
    for (const FunctionId function : module.addressed) {
        pending.emplace_back(function, 0);
    }
    for (std::set<std::pair<FunctionId, BlockId>> seen; !pending.empty();) {
        const auto [function, id] = pending.back();
        pending.pop_back();
        if (!seen.emplace(function, id).second) {
            continue;
        }
        const Block& block = module.functions[function].blocks[id];
        for (const Instruction& step : block.instructions) {
            if (step.op != Op::call) {
                continue;
            }
            pending.emplace_back(step.code, 0);
            if (const auto reason = refusal_of_model(module, module.functions[step.code])) {
                add(step.origin, *reason);
            }
        }
        if (block.terminator.kind == Terminator::Kind::refuse) {
            add(block.terminator.origin, module.origins[block.terminator.origin].text);
        }
        for (const BlockId next : ways_on(block.terminator)) {
            pending.emplace_back(function, next);
        }
    }
    return refusals;
}

}  // namespace plait::frontend
