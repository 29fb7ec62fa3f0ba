#include "frontend/common/verifier_conventions.hpp"

#include <string>

namespace plait::frontend {
namespace {

constexpr std::string_view atomic_prefix = "__VERIFIER_atomic_";
constexpr std::string_view assumption_name = "assume_abort_if_not";

Instruction native_call(Module& module, const std::string& name, const Function& caller) {
    return {.op = Op::call_native,
            .code = module.intern_native(name),
            .origin = module.derive_origin(caller.origin, SiteKind::call, caller.name)};
}

void enclose_in_section(Module& module, Function& function) {
    std::vector<Instruction>& first = function.blocks[0].instructions;
    first.insert(first.begin(), native_call(module, "begin_section", function));
    for (Block& block : function.blocks) {
        if (block.terminator.kind == Terminator::Kind::give_back) {
            block.instructions.push_back(native_call(module, "end_section", function));
        }
    }
}

void stop_at_aborts(Module& module, Function& function) {
    for (Block& block : function.blocks) {
        Terminator& end = block.terminator;
        if (end.kind == Terminator::Kind::fail && end.failure == PLAIT_FAIL_ASSERTION) {
            block.instructions.push_back(native_call(module, "assumption_failed", function));
            end.kind = Terminator::Kind::stop;
        }
    }
}

}  // namespace

bool may_follow_convention(std::string_view symbol) {
    return symbol.find(atomic_prefix) != std::string_view::npos ||
           symbol.find(assumption_name) != std::string_view::npos;
}

void apply_verifier_conventions(Module& module) {
    for (Function& function : module.functions) {
        const std::string name = function.name.substr(function.name.rfind(':') + 1);
        if (name == assumption_name) {
            stop_at_aborts(module, function);
        } else if (name.starts_with(atomic_prefix) && name != "__VERIFIER_atomic_begin" &&
                   name != "__VERIFIER_atomic_end") {
            enclose_in_section(module, function);
        }
    }
}

}  // namespace plait::frontend
