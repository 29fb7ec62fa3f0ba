#include "frontend/c/function/inline_assembly.hpp"

#include <utility>
#include <vector>

namespace plait::frontend {

using clang::Expr;
using llvm::StringRef;

namespace {

/// For a variable such as `register long x asm("r10")`; otherwise empty.
StringRef register_named_by(const Expr* operand) {
    const auto* name = clang::dyn_cast<clang::DeclRefExpr>(operand->IgnoreParenImpCasts());
    const auto* variable =
        name != nullptr ? clang::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
    const auto* label = variable != nullptr && variable->getStorageClass() == clang::SC_Register
                            ? variable->getAttr<clang::AsmLabelAttr>()
                            : nullptr;
    return label != nullptr ? label->getLabel().ltrim('%') : "";
}

}  // namespace

unsigned InlineAssembly::width_of(clang::QualType type) const {
    if (is_scalar(type)) {
        return layout_.stored_width(type);
    }
    const bool is_sized = !type->isIncompleteType() && type->isConstantSizeType();
    return is_sized && layout_.size(type) <= widest / 8 ? 8 * layout_.size(type) : 0;
}

AssemblyOperand InlineAssembly::describe(std::string constraint, const Expr* expression) {
    AssemblyOperand operand{std::move(constraint), width_of(expression->getType())};
    if (is_memory_constraint(operand.constraint)) {
        return operand;
    }
    if (operand.width == 0) {
        function_.refuse(expression,
                         "this operand of inline assembly does not fit a register; give it the "
                         "constraint \"m\"");
        operand.width = widest;
    }
    const StringRef named = register_named_by(expression);
    if (named.ends_with("sp")) {
        function_.refuse(expression, "the stack pointer is not modelled; leave this operand out");
    }
    if (!named.empty() &&
        StringRef(operand.constraint).find_first_of("0123456789@") == StringRef::npos) {
        operand.constraint = (operand.is_output() ? "={" : "{") + named.str() + "}";
    }
    return operand;
}

void InlineAssembly::place_in_memory(AssemblyOperand& operand, const Lvalue& lvalue,
                                     const clang::GCCAsmStmt* statement) {
    operand.value = accesses_.address_of(lvalue);
    function_.move_to(statement->getAsmLoc());
    const Site start = builder_.module().origins[builder_.origin()];
    accesses_.move_to(lvalue);
    operand.origin = builder_.origin();
    // It is the instruction that makes the access, and not the list of operands.
    Site& site = builder_.module().origins[operand.origin];
    site.line = start.line;
    site.column = start.column;
}

AssemblyOperand InlineAssembly::input(const clang::GCCAsmStmt* statement, unsigned index) {
    const Expr* expression = statement->getInputExpr(index);
    std::string constraint = statement->getInputConstraint(index).str();
    if (const StringRef name = StringRef(constraint).ltrim('%'); name.starts_with("[")) {
        constraint = std::to_string(statement->getNamedOperand(name.drop_front().split(']').first));
    }
    AssemblyOperand operand = describe(std::move(constraint), expression);
    const clang::QualType type = expression->getType();
    if (is_memory_constraint(operand.constraint)) {
        place_in_memory(operand, evaluator_.lvalue(expression), statement);
    } else if (is_scalar(type)) {
        operand.value =
            builder_.resize(evaluator_.scalar(expression), operand.width, is_signed(type));
    } else {
        operand.value = accesses_.read_bits(
            {.type = type, .location = evaluator_.aggregate(expression), .source = expression},
            operand.width);
    }
    return operand;
}

void InlineAssembly::lower(const clang::GCCAsmStmt* statement,
                           const std::function<void(const clang::LabelDecl*)>& jump) {
    AssemblyStatement lowered{statement->generateAsmString(context_)};
    lowered.is_intel_syntax = function_.program().linker().unit_of(context_).has_intel_syntax;
    std::vector<AssemblyOperand>& operands = lowered.operands;
    std::vector<Lvalue> outputs;
    // The old values of the operands with a `+` are numbered after the other inputs.
    std::vector<AssemblyOperand> old_values;
    for (unsigned i = 0; i < statement->getNumOutputs(); ++i) {
        const Expr* expression = statement->getOutputExpr(i);
        const Lvalue& output = outputs.emplace_back(evaluator_.lvalue(expression));
        AssemblyOperand operand =
            describe("=" + statement->getOutputConstraint(i).drop_front().str(), expression);
        const bool is_in_memory = is_memory_constraint(operand.constraint);
        if (is_in_memory) {
            place_in_memory(operand, output, statement);
        }
        if (statement->isOutputPlusConstraint(i)) {
            old_values.push_back(
                is_in_memory ? AssemblyOperand{"m", operand.width, operand.value, operand.origin}
                             : AssemblyOperand{std::to_string(i), operand.width,
                                               accesses_.read_bits(output, operand.width)});
        }
        operand.may_stay_unset = output.is_register() && register_named_by(expression).empty();
        operands.push_back(std::move(operand));
    }
    for (unsigned i = 0; i < statement->getNumInputs(); ++i) {
        operands.push_back(input(statement, i));
    }
    llvm::append_range(operands, old_values);
    const std::size_t first_label = operands.size();
    operands.resize(first_label + statement->getNumLabels(), {"!i"});
    for (unsigned i = 0; i < statement->getNumClobbers(); ++i) {
        lowered.clobbers.push_back(statement->getClobber(i).str());
    }

    const AssemblyHost host{.call_model = std::bind_front(&Invoker::call_model, &invoker_),
                            .deliver =
                                [&](unsigned index, Value value, Value is_set) {
                                    accesses_.write_bits(outputs[index], value);
                                    if (operands[index].may_stay_unset) {
                                        builder_.assign(*outputs[index].defined, is_set);
                                    }
                                },
                            .jump =
                                [&](unsigned index) {
                                    jump(statement->getLabelExpr(index - first_label)->getLabel());
                                }};
    function_.move_to(statement->getAsmLoc(), SiteKind::access, "the operand of asm");
    lower_assembly(builder_, lowered, host);
}

}  // namespace plait::frontend
