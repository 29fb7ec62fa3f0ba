// Calls and builtins. An aggregate result's address is a first argument; an aggregate argument is
// the address of a copy; variadic arguments lie in a buffer whose address follows the fixed ones.
#include "frontend/c/bit_builtins.hpp"
#include "frontend/c/function.hpp"
#include "frontend/c/library_names.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::dyn_cast_or_null;
using llvm::is_contained;
using llvm::StringRef;

namespace {

constexpr unsigned slot_size = 8;

}  // namespace

std::optional<std::string> failure_message(const std::string& name) {
    if (name == "reach_error" || name == "__VERIFIER_error") {
        return name + "() was called";
    }
    return std::nullopt;
}

Value FunctionLowering::call(const clang::CallExpr* expression,
                             std::optional<Value> result_address) {
    Call call{.callee = expression->getDirectCallee(),
              .result_type = expression->getType(),
              .result_address = result_address};
    const Value no_result = constant(layout_.width(call.result_type), 0);
    std::vector<unsigned> dropped;
    if (call.callee == nullptr) {
        const QualType pointer = expression->getCallee()->getType();
        call.pointer = scalar(expression->getCallee());
        call.type = pointer->getPointeeType()->castAs<clang::FunctionType>();
        call.name = spelling(expression->getCallee(), context_);
    } else {
        const StringRef name = call.callee->getName();
        move_to(expression->getExprLoc(), SiteKind::call, name.str());
        if (const std::optional<Value> result = builtin(expression, name)) {
            return *result;
        }
        // The other arguments name the file and line, which must not reach the fingerprint.
        const auto* text =
            name == "__assert_fail" && expression->getNumArgs() > 0
                ? dyn_cast<clang::StringLiteral>(expression->getArg(0)->IgnoreParenCasts())
                : nullptr;
        if (text != nullptr) {
            move_to(expression->getExprLoc(), SiteKind::failure,
                    "assertion failed: " + text->getBytes().str());
            builder_.fail(PLAIT_FAIL_ASSERTION, builder_.module().origins.back().text);
            return no_result;
        }
        LibraryCall plain_call = library_call(name, expression->getNumArgs());
        const bool is_renamed = call.callee->getBuiltinID() != 0 || !call.callee->isDefined();
        call.name = is_renamed ? plain_call.name : name.str();
        dropped = is_renamed ? plain_call.dropped : dropped;
        call.type = call.callee->getType()->castAs<clang::FunctionType>();
    }
    for (unsigned i = 0; i < expression->getNumArgs(); ++i) {
        const Operand operand = argument(expression->getArg(i));
        if (!is_contained(dropped, i)) {
            call.arguments.push_back(operand);
        }
    }
    move_to(expression->getExprLoc(), SiteKind::call, call.name);
    const Value result = invoke(call);
    if (call.type->getNoReturnAttr() || (call.callee != nullptr && call.callee->isNoReturn())) {
        builder_.stop();
    }
    return is_scalar(call.result_type) ? result : no_result;
}

Operand FunctionLowering::argument(const Expr* expression) {
    if (!is_aggregate(expression->getType())) {
        return {scalar(expression), expression->getType()};
    }
    const Place copy = temporary(expression);
    aggregate_into(copy, expression);
    if (const std::optional<QualType> member = transparent_member(copy.type)) {
        return {load({.type = *member, .location = copy.location, .source = expression}), *member};
    }
    return {copy.location, copy.type};
}

void FunctionLowering::lower_stand_in() {
    Call call{.callee = declaration_,
              .name = declaration_->getNameAsString(),
              .result_type = declaration_->getReturnType()};
    if (const auto* prototype = declaration_->getType()->getAs<clang::FunctionProtoType>()) {
        for (const QualType type : prototype->param_types()) {
            call.arguments.push_back({builder_.parameter(layout_.width(type)), type});
        }
    }
    builder_.give_back(invoke(call));
}

Value FunctionLowering::invoke(const Call& call) {
    if (call.callee == nullptr) {
        return invoke_instrumented(call, nullptr);
    }
    const Value no_result = constant(layout_.width(call.result_type), 0);
    if (const std::optional<std::string> message = failure_message(call.name)) {
        builder_.fail(PLAIT_FAIL_ASSERTION, *message);
        return no_result;
    }
    Linker& linker = program_.linker();
    const std::vector<Operand>& in = call.arguments;
    const bool is_library_call = call.callee->getName().starts_with("__builtin_") ||
                                 linker.resolve_in_program(call.callee, call.name) == nullptr;
    if (is_library_call && (call.name == "abort" || call.name == "__assert_fail")) {
        builder_.fail(PLAIT_FAIL_ASSERTION,
                      call.name == "abort" ? "abort() was called" : "assertion failed");
        return no_result;
    }
    if (is_library_call && in.size() == 3 &&
        is_contained({"memcpy", "memcpy_inline", "memmove", "memset", "memset_inline"},
                     call.name)) {
        const Value target = builder_.resize(in[0].value, address_width);
        const Value size = builder_.resize(in[2].value, address_width);
        if (call.name.starts_with("memset")) {
            builder_.fill_bytes(target, in[1].value, size);
        } else {
            builder_.copy_bytes(target, builder_.resize(in[1].value, address_width), size);
        }
        return builder_.resize(target, no_result.width);
    }
    const auto* definition =
        dyn_cast_or_null<clang::FunctionDecl>(linker.resolve(call.callee, call.name));
    return definition != nullptr ? invoke_instrumented(call, definition) : invoke_undefined(call);
}

Value FunctionLowering::invoke_instrumented(const Call& call,
                                            const clang::FunctionDecl* definition) {
    Instruction instruction{.op = Op::call_indirect};
    const clang::FunctionType* type = call.type;
    if (definition != nullptr) {
        instruction = {.op = Op::call, .code = program_.function(definition)};
        type = definition->getType()->castAs<clang::FunctionType>();
    } else {
        instruction.operands.push_back(call.pointer);
    }
    if (call.result_address) {
        instruction.operands.push_back(*call.result_address);
    }
    const auto* prototype = dyn_cast<clang::FunctionProtoType>(type);
    const llvm::ArrayRef<Operand> arguments = call.arguments;
    const bool is_variadic = prototype != nullptr && prototype->isVariadic() &&
                             prototype->getNumParams() <= arguments.size();
    const std::size_t fixed = is_variadic ? prototype->getNumParams() : arguments.size();
    for (std::size_t i = 0; i < fixed; ++i) {
        // A definition may take more bits than its caller's declaration says, as `syscall` does.
        const unsigned width = arguments[i].value.width;
        const bool widens =
            prototype != nullptr && definition != nullptr && i < prototype->getNumParams() &&
            width < address_width &&
            Layout(definition->getASTContext()).width(prototype->getParamType(i)) > width;
        instruction.operands.push_back(builder_.resize(
            arguments[i].value, widens ? address_width : width, is_signed(arguments[i].type)));
    }
    if (is_variadic) {
        instruction.operands.push_back(pack_variadic(arguments.drop_front(fixed)));
    }
    const unsigned width = layout_.width(call.result_type);
    return builder_.emit(std::move(instruction), width);
}

Value FunctionLowering::invoke_undefined(const Call& call) {
    const unsigned width = layout_.width(call.result_type);
    StringRef name = call.name;
    if (program_.linker().unit_of(context_).is_library && name.consume_front("__plait_")) {
        if (name == "run_destructors") {
            return builder_.call(program_.destructor_runner(), {}, width);
        }
        if (name == "end_thread_locals") {
            return builder_.call(program_.thread_local_ender(), {}, width);
        }
        if (name.consume_front("program_mentions_")) {
            return constant(width, program_.linker().program_mentions(name) ? 1 : 0);
        }
        if (name.consume_front("pure_")) {
            return invoke_pure(call, name.str());
        }
        Instruction native{.op = Op::call_native,
                           .code = builder_.module().intern_native(name.str())};
        for (const Operand& operand : call.arguments) {
            native.operands.push_back(operand.value);
        }
        return builder_.emit(std::move(native), width);
    }
    const auto is_real = [](const Operand& operand) { return is_floating(operand.type); };
    if (is_contained(program_.input().pure_functions, call.name) ||
        (is_math_function(call.name) && llvm::any_of(call.arguments, is_real))) {
        return invoke_pure(call, symbol_name(call.callee, call.name));
    }
    builder_.refuse(call.callee->getName().starts_with("__builtin_")
                        ? "'" + call.callee->getNameAsString() +
                              "' is not modelled; write it in standard C"
                        : undefined_function_refusal(call.name));
    return constant(width, 0);
}

Value FunctionLowering::invoke_pure(const Call& call, const std::string& symbol) {
    const auto is_number = [](QualType type) { return is_scalar(type) && !is_pointer(type); };
    const unsigned width = layout_.width(call.result_type);
    if (!is_number(call.result_type) || call.callee->isVariadic() ||
        !llvm::all_of(call.arguments,
                      [&](const Operand& operand) { return is_number(operand.type); })) {
        builder_.refuse("'" + call.name +
                        "' cannot be treated as pure, which takes fixed numeric parameters and a "
                        "numeric result; add its source file");
        return constant(width, 0);
    }
    return builder_.resize(
        apply(symbol, true, call.arguments, layout_.native_type(call.result_type)), width);
}

Value FunctionLowering::call_model(const std::string& name, std::vector<Value> arguments,
                                   unsigned width) {
    const auto* model = dyn_cast_or_null<clang::FunctionDecl>(program_.linker().find_model(name));
    if (model == nullptr) {
        builder_.refuse("plait's library has no model of '" + name + "'; reinstall plait");
        return word(0);
    }
    builder_.set_origin(builder_.module().derive_origin(builder_.origin(), SiteKind::call, name));
    return builder_.call(program_.function(model), std::move(arguments), width);
}

Value FunctionLowering::pack_variadic(llvm::ArrayRef<Operand> arguments) {
    std::uint64_t size = 0;
    for (const Operand& operand : arguments) {
        size += llvm::alignTo(layout_.size(operand.type), slot_size);
    }
    if (size == 0) {
        return word(0);
    }
    const Origin call = builder_.origin();
    Module& module = builder_.module();
    builder_.set_origin(module.derive_origin(call, SiteKind::object, "variadic arguments"));
    const Value buffer = scopes_.allocate(Scopes::Lifetime::full_expression, size, slot_size);
    builder_.set_origin(module.derive_origin(call, SiteKind::access, "a variadic argument"));
    Value slot = buffer;
    for (const auto& [value, type] : arguments) {
        if (is_aggregate(type)) {
            builder_.copy_bytes(slot, value, word(layout_.size(type)));
        } else {
            // A plain 0 often stands for a null pointer, and on x86-64 it is one.
            const unsigned width =
                std::max(layout_.stored_width(type), value.is(0) ? address_width : 0);
            builder_.store(slot, builder_.resize(value, width, is_signed(type)));
        }
        slot = builder_.offset(slot, llvm::alignTo(layout_.size(type), slot_size));
    }
    builder_.set_origin(call);
    return buffer;
}

Value FunctionLowering::next_variadic(const clang::VAArgExpr* expression) {
    const Value list = scalar(expression->getSubExpr());
    move_to(expression->getExprLoc(), SiteKind::access,
            spelling(expression->getSubExpr(), context_));
    const Value cursor = builder_.load(list, address_width);
    builder_.store(list, builder_.offset(cursor, llvm::alignTo(layout_.size(expression->getType()),
                                                               slot_size)));
    return cursor;
}

std::optional<Value> FunctionLowering::builtin(const clang::CallExpr* expression, StringRef name) {
    if (name == "alloca" && !expression->getDirectCallee()->isDefined()) {
        return stack_builtin(expression, name);
    }
    if (expression->getBuiltinCallee() == 0) {
        return std::nullopt;
    }
    if (!name.consume_front("__builtin_")) {
        return atomic_builtin(expression, name);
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
    if (name == "assume" || name == "ia32_pause" || name == "ia32_lfence" ||
        name == "ia32_sfence") {
        return word(0);
    }
    if (name == "ia32_mfence") {
        builder_.fence(PLAIT_SEQ_CST);
        return word(0);
    }
    if (is_contained(
            {"expect", "expect_with_probability", "unpredictable", "assume_aligned", "prefetch"},
            name)) {
        const Value first = scalar(expression->getArg(0));
        for (const Expr* hint : llvm::drop_begin(expression->arguments())) {
            discard(hint);
        }
        return builder_.resize(first, width);
    }
    for (const auto family : {&FunctionLowering::stack_builtin, &FunctionLowering::integer_builtin,
                              &FunctionLowering::floating_builtin}) {
        if (const std::optional<Value> result = (this->*family)(expression, name)) {
            return result;
        }
    }
    return std::nullopt;
}

std::optional<Value> FunctionLowering::stack_builtin(const clang::CallExpr* expression,
                                                     StringRef name) {
    if ((name == "alloca" || name == "alloca_uninitialized") && expression->getNumArgs() == 1) {
        const Value size = builder_.resize(scalar(expression->getArg(0)), address_width);
        return call_model("__plait_alloca", {alloca_list_, size}, address_width);
    }
    if (name != "va_start" && name != "va_copy" && name != "va_end") {
        return std::nullopt;
    }
    const Value list = scalar(expression->getArg(0));
    const Value source = name == "va_copy" ? scalar(expression->getArg(1)) : variadic_arguments_;
    move_to(expression->getExprLoc(), SiteKind::access, spelling(expression->getArg(0), context_));
    if (name != "va_end") {
        builder_.store(list, name == "va_copy" ? builder_.load(source, address_width) : source);
    }
    return word(0);
}

std::optional<Value> FunctionLowering::integer_builtin(const clang::CallExpr* expression,
                                                       StringRef name) {
    const unsigned width = layout_.width(expression->getType());
    if (const BitBuiltin lower = find_bit_builtin(name)) {
        std::vector<Value> arguments;
        for (const Expr* operand : expression->arguments()) {
            arguments.push_back(scalar(operand));
        }
        move_to(expression->getExprLoc());
        return builder_.resize(lower(builder_, arguments), width, true);
    }
    if (!name.ends_with("_overflow")) {
        return std::nullopt;
    }
    const auto integer = [&](unsigned index) {
        return Integer{scalar(expression->getArg(index)),
                       is_signed(expression->getArg(index)->getType())};
    };
    const Integer left = integer(0);
    const Integer right = integer(1);
    const Place target = pointee(expression->getArg(2));
    const plait_operator additive = name.contains("add") ? PLAIT_ADD : PLAIT_SUB;
    const CheckedResult result =
        with_overflow_check(builder_, name.contains("mul") ? PLAIT_MUL : additive, left, right,
                            layout_.width(target.type), is_signed(target.type));
    store(target, result.value);
    return builder_.resize(result.overflows, width);
}

std::optional<Value> FunctionLowering::floating_builtin(const clang::CallExpr* expression,
                                                        StringRef name) {
    if (name == "complex" && is_scalar(expression->getType())) {
        return make_complex(expression->getArg(0), expression->getArg(1));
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
            operands.push_back({scalar(operand), operand->getType()});
        }
    }
    // Compilers differ in which nonzero value these give.
    const bool is_truth = name != "fpclassify" && name != "isinf_sign";
    return apply((is_truth ? "!!__builtin_" : "__builtin_") + name.str() + "(" + arguments + ")",
                 false, operands, layout_.native_type(expression->getType()));
}

}  // namespace plait::frontend
