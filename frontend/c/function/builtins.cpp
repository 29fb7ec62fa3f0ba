#include "frontend/c/function/builtins.hpp"

#include "frontend/common/bit_builtins.hpp"

namespace plait::frontend {

using clang::Expr;
using llvm::is_contained;
using llvm::StringRef;

namespace {

bool is_alloca(const clang::CallExpr* call, StringRef name) {
    const bool is_named =
        name == "alloca"
            ? !call->getDirectCallee()->isDefined()
            : is_contained({"__builtin_alloca", "__builtin_alloca_uninitialized"}, name);
    return is_named && call->getNumArgs() == 1;
}

}  // namespace

std::optional<Value> Builtins::lower(const clang::CallExpr* expression, StringRef name) {
    if (is_alloca(expression, name)) {
        return allocas_.allocate(expression->getArg(0));
    }
    if (expression->getBuiltinCallee() == 0) {
        return std::nullopt;
    }
    if (!name.consume_front("__builtin_")) {
        return atomics_.builtin(expression, name);
    }
    const unsigned width = layout_.width(expression->getType());
    if (is_contained(
            {"constant_p", "classify_type", "object_size", "dynamic_object_size", "flt_rounds"},
            name) ||
        name.starts_with("inf") || name.starts_with("nan") || name.starts_with("huge_val")) {
        // An object's size is unknown: all ones for an upper bound, and zero for a lower one.
        const bool is_upper_bound = name.ends_with("object_size") &&
                                    expression->getArg(1)->EvaluateKnownConstInt(context_) < 2;
        const std::optional<Value> number = layout_.number(expression);
        if (number || name == "constant_p" || name.ends_with("object_size")) {
            return number.value_or(constant(width, is_upper_bound ? ~Bits{0} : 0));
        }
    }
    if (name == "trap" || name == "debugtrap" || name == "unreachable") {
        builder_.fail(PLAIT_FAIL_CRASH, "__builtin_" + name.str() + "() was reached");
        return word(0);
    }
    if (name == "assume") {
        // Clang drops an assumption that has side effects.
        if (const Expr* claim = expression->getArg(0); !claim->HasSideEffects(context_)) {
            const Value holds = arithmetic_.truth({evaluator_.scalar(claim), claim->getType()});
            function_.move_to(expression->getExprLoc());
            builder_.fail_if(builder_.invert(holds), PLAIT_FAIL_CRASH,
                             "the argument of __builtin_assume() is false");
        }
        return word(0);
    }
    if (name == "ia32_pause" || name == "ia32_lfence" || name == "ia32_sfence") {
        return word(0);
    }
    if (name == "ia32_mfence") {
        builder_.fence(PLAIT_SEQ_CST);
        return word(0);
    }
    if (is_contained(
            {"expect", "expect_with_probability", "unpredictable", "assume_aligned", "prefetch"},
            name)) {
        const Value first = evaluator_.scalar(expression->getArg(0));
        for (const Expr* hint : llvm::drop_begin(expression->arguments())) {
            evaluator_.discard(hint);
        }
        return builder_.resize(first, width);
    }
    if (const std::optional<Value> result = variadics_.builtin(expression, name)) {
        return result;
    }
    const std::optional<Value> result = integer_builtin(expression, name);
    return result ? result : floating_builtin(expression, name);
}

std::optional<Value> Builtins::integer_builtin(const clang::CallExpr* expression, StringRef name) {
    const unsigned width = layout_.width(expression->getType());
    if (const BitBuiltin lower = find_bit_builtin(name)) {
        std::vector<Value> arguments;
        for (const Expr* operand : expression->arguments()) {
            arguments.push_back(evaluator_.scalar(operand));
        }
        function_.move_to(expression->getExprLoc());
        return builder_.resize(lower(builder_, arguments), width, true);
    }
    if (!name.ends_with("_overflow")) {
        return std::nullopt;
    }
    const auto integer = [&](unsigned index) {
        return Integer{evaluator_.scalar(expression->getArg(index)),
                       is_signed(expression->getArg(index)->getType())};
    };
    const Integer left = integer(0);
    const Integer right = integer(1);
    const Lvalue target = lvalues_.pointee(expression->getArg(2));
    const plait_operator additive = name.contains("add") ? PLAIT_ADD : PLAIT_SUB;
    const CheckedResult result =
        with_overflow_check(builder_, name.contains("mul") ? PLAIT_MUL : additive, left, right,
                            layout_.width(target.type), is_signed(target.type));
    accesses_.store(target, result.value);
    return builder_.resize(result.overflows, width);
}

std::optional<Value> Builtins::floating_builtin(const clang::CallExpr* expression, StringRef name) {
    if (name == "complex" && is_scalar(expression->getType())) {
        const Value real = evaluator_.scalar(expression->getArg(0));
        return arithmetic_.make_complex(real, evaluator_.scalar(expression->getArg(1)));
    }
    if (!is_contained({"fpclassify", "isfinite", "isgreater", "isgreaterequal", "isinf",
                       "isinf_sign", "isless", "islessequal", "islessgreater", "isnan", "isnormal",
                       "isunordered", "signbit", "signbitf", "signbitl"},
                      name)) {
        return std::nullopt;
    }
    std::vector<Operand> operands;
    std::string arguments;
    for (const Expr* operand : expression->arguments()) {
        arguments += arguments.empty() ? "" : ", ";
        // GCC wants constants for the classes that `fpclassify` returns.
        if (const auto number = operand->getIntegerConstantExpr(context_)) {
            arguments += std::to_string(number->getExtValue());
        } else {
            arguments += "a" + std::to_string(operands.size());
            operands.push_back({evaluator_.scalar(operand), operand->getType()});
        }
    }
    // Compilers differ in which nonzero value these give.
    const bool is_truth = name != "fpclassify" && name != "isinf_sign";
    return arithmetic_.apply(
        (is_truth ? "!!__builtin_" : "__builtin_") + name.str() + "(" + arguments + ")", false,
        operands, layout_.native_type(expression->getType()));
}

}  // namespace plait::frontend
