#include "frontend/c/function/inline_assembly.hpp"

#include <llvm/ADT/StringExtras.h>

#include "frontend/assembly/assembly.hpp"

namespace plait::frontend {

using clang::Expr;
using llvm::StringRef;

void InlineAssembly::lower(const clang::GCCAsmStmt* statement) {
    llvm::SmallVector<clang::GCCAsmStmt::AsmStringPiece> pieces;
    unsigned error_position = 0;
    std::string text;
    if (statement->isSimple()) {
        text = statement->getAsmString()->getString();
    } else {
        statement->AnalyzeAsmString(pieces, context_, error_position);
    }
    for (const auto& piece : pieces) {
        if (piece.isString()) {
            // Clang has doubled each dollar sign.
            text += llvm::join(llvm::split(piece.getString(), "$$"), "$");
        } else {
            const char modifier = piece.getModifier();
            text += "%" + std::string(modifier != 0 ? 1 : 0, modifier) +
                    std::to_string(piece.getOperandNo());
        }
    }

    const auto width_of = [&](clang::QualType type) -> unsigned {
        if (is_scalar(type)) {
            return layout_.stored_width(type);
        }
        const bool is_sized = !type->isIncompleteType() && type->isConstantSizeType();
        return is_sized && layout_.size(type) <= widest / 8 ? 8 * layout_.size(type) : 0;
    };
    std::vector<AssemblyOperand> operands;
    std::vector<Lvalue> outputs;
    for (unsigned i = 0; i < statement->getNumOutputs(); ++i) {
        const Lvalue& output = outputs.emplace_back(evaluator_.lvalue(statement->getOutputExpr(i)));
        AssemblyOperand& operand = operands.emplace_back(
            AssemblyOperand{statement->getOutputConstraint(i).str(), true, width_of(output.type)});
        if (is_memory_constraint(operand.constraint)) {
            operand.value = accesses_.address_of(output);
        } else if (!is_scalar(output.type)) {
            function_.refuse_construct(statement->getOutputExpr(i));
        } else if (statement->isOutputPlusConstraint(i)) {
            operand.value = accesses_.load(output);
        }
    }
    for (unsigned i = 0; i < statement->getNumInputs(); ++i) {
        const Expr* input = statement->getInputExpr(i);
        std::string constraint = statement->getInputConstraint(i).str();
        if (constraint.starts_with('[')) {
            constraint =
                std::to_string(statement->getNamedOperand(StringRef(constraint).trim("[]")));
        }
        const Value value = is_memory_constraint(constraint)
                                ? accesses_.address_of(evaluator_.lvalue(input))
                                : evaluator_.scalar(input);
        operands.push_back({constraint, false, width_of(input->getType()), value});
    }

    const auto in_memory = llvm::find_if(outputs, [&](const Lvalue& output) {
        return is_memory_constraint(operands[&output - outputs.data()].constraint);
    });
    function_.move_to(
        statement->getAsmLoc(), SiteKind::access,
        in_memory != outputs.end() ? spelling(in_memory->source, context_) : "the operand of asm");
    if (statement->isAsmGoto() || !lower_assembly(builder_, text, operands)) {
        function_.refuse(statement,
                         "this inline assembly is not modelled; only x86 fences, pause, xchg and "
                         "lock-prefixed updates are, with operands of the instruction's size, so "
                         "use an __atomic builtin instead");
        return;
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (const std::optional<Value> value = operands[i].value;
            value && !is_memory_constraint(operands[i].constraint)) {
            accesses_.store(outputs[i], builder_.resize(*value, layout_.width(outputs[i].type)));
        }
    }
}

}  // namespace plait::frontend
