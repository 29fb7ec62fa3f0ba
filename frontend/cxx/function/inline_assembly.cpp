#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

#include "frontend/assembly/assembly.hpp"
#include "frontend/cxx/function/instructions.hpp"
#include "frontend/cxx/markers.hpp"

namespace plait::frontend::cxx {
namespace {

/// An operand whose address Clang passes is in memory, whatever else it might have been.
std::string constraint_of(const llvm::InlineAsm::ConstraintInfo& info) {
    const std::string codes = llvm::join(
        info.isMultipleAlternative ? info.multipleAlternatives.front().Codes : info.Codes, "");
    if (info.Type == llvm::InlineAsm::isLabel) {
        return "!i";
    }
    return std::string(info.Type == llvm::InlineAsm::isOutput ? "=" : "") +
           (info.isEarlyClobber ? "&" : "") + (info.isIndirect ? "m" : codes);
}

/// Defines the marker that asks whether this result has a value, if there is one.
std::optional<Value> flag_of_result(Frame& frame, llvm::CallBase& call, unsigned result) {
    for (llvm::User* user : call.users()) {
        if (marker_of(user) == Marker::is_written && frame.value(user->getOperand(1)).is(result)) {
            const Value flag = frame.builder().variable(1);
            frame.builder().assign(flag, constant(1, 1));
            frame.define(*user, flag);
            return flag;
        }
    }
    return std::nullopt;
}

}  // namespace

void lower_inline_assembly(Frame& frame, llvm::CallBase& call,
                           const std::function<void(llvm::BasicBlock*)>& jump) {
    Builder& builder = frame.builder();
    const auto& source = *llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
    AssemblyStatement statement{source.getAsmString()};
    statement.is_intel_syntax = source.getDialect() == llvm::InlineAsm::AD_Intel;
    const std::vector<ScalarPart> result_types = scalars_in(call.getType(), frame.layout());
    Parts results;
    // By operand.
    std::map<unsigned, Value> outputs;
    std::map<unsigned, Value> flags;
    std::map<unsigned, llvm::BasicBlock*> labels;
    unsigned argument = 0;
    for (const llvm::InlineAsm::ConstraintInfo& info : source.ParseConstraints()) {
        if (info.Type == llvm::InlineAsm::isClobber) {
            statement.clobbers.push_back(llvm::StringRef(info.Codes.front()).trim("{}").str());
            continue;
        }
        const unsigned index = statement.operands.size();
        AssemblyOperand& operand = statement.operands.emplace_back(constraint_of(info));
        if (info.Type == llvm::InlineAsm::isLabel) {
            labels[index] = llvm::cast<llvm::CallBrInst>(call).getIndirectDest(labels.size());
        } else if (info.isIndirect) {
            llvm::Type* type = call.getParamElementType(argument);
            const std::uint64_t size = type->isSized() ? frame.layout().getTypeStoreSize(type) : 0;
            operand.width = 8 * size <= widest ? 8 * size : 0;
            operand.value = frame.operand(call, argument++);
        } else if (info.Type == llvm::InlineAsm::isOutput) {
            results.push_back(builder.variable(width_of(result_types[results.size()].type)));
            builder.assign(results.back(), constant(results.back().width, 0));
            operand.width = llvm::alignTo(results.back().width, 8);
            outputs[index] = results.back();
            // An output in a named register may be meant to show what that holds.
            if (const std::optional<Value> flag = flag_of_result(frame, call, results.size() - 1);
                flag && !operand.constraint.ends_with('}')) {
                flags[index] = *flag;
                operand.may_stay_unset = true;
            }
        } else {
            const Value value = frame.operand(call, argument++);
            operand.width = llvm::alignTo(value.width, 8);
            operand.value = builder.resize(value, operand.width);
        }
    }
    frame.define(call, results);
    frame.move_to_access(call, call.getType());
    frame.site().text.clear();
    frame.site().operands = nullptr;
    lower_assembly(builder, statement,
                   {.call_model =
                        [&](const std::string& name, std::vector<Value> arguments, unsigned width) {
                            return frame.program().call_model(builder, name, std::move(arguments),
                                                              width);
                        },
                    .deliver =
                        [&](unsigned index, Value value, Value is_set) {
                            builder.assign(outputs.at(index), value);
                            if (flags.contains(index)) {
                                builder.assign(flags.at(index), is_set);
                            }
                        },
                    .jump = [&](unsigned index) { jump(labels.at(index)); }});
}

}  // namespace plait::frontend::cxx
