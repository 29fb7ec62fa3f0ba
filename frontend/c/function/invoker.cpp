#include "frontend/c/function/invoker.hpp"

#include "frontend/common/library_names.hpp"

namespace plait::frontend {

using clang::dyn_cast;
using clang::dyn_cast_or_null;
using clang::QualType;
using llvm::is_contained;
using llvm::StringRef;

namespace {

/// Values of different classes travel in different registers, or in memory.
enum class PassingClass : std::uint8_t { nothing, integer, floating, aggregate };

/// With the size, where another size means other bits.
std::pair<PassingClass, std::uint64_t> passing_of(QualType type, const clang::ASTContext& context) {
    type = transparent_member(type).value_or(type);
    if (type->isVoidType()) {
        return {PassingClass::nothing, 0};
    }
    if (is_scalar(type) && !is_floating(type)) {
        return {PassingClass::integer, 0};
    }
    return {is_floating(type) ? PassingClass::floating : PassingClass::aggregate,
            Layout(context).size(type)};
}

/// The system's own promises are left to the models, which fail where the library does.
bool is_declared_nonnull(const clang::FunctionDecl* function, unsigned index) {
    const clang::SourceManager& sources = function->getASTContext().getSourceManager();
    const auto applies = [&](const clang::NonNullAttr* promise) {
        return promise->isNonNull(index) && !promise->isImplicit() &&
               !sources.isInSystemHeader(promise->getLocation());
    };
    return llvm::any_of(function->specific_attrs<clang::NonNullAttr>(), applies) ||
           (index < function->getNumParams() &&
            llvm::any_of(function->getParamDecl(index)->specific_attrs<clang::NonNullAttr>(),
                         applies));
}

bool is_numeric(const Call& call) {
    const auto is_number = [](QualType type) { return is_scalar(type) && !is_pointer(type); };
    return is_number(call.result_type) && !call.callee->isVariadic() &&
           llvm::all_of(call.arguments,
                        [&](const Operand& operand) { return is_number(operand.type); });
}

/// The model of `syscall` itself would bring those of all system calls into the program.
const clang::FunctionDecl* system_call_model(Linker& linker, const Value& number) {
    const std::string prefix = "__plait_syscall_";
    const Linker::Definition model =
        linker.find_model(prefix + std::to_string(static_cast<std::uint64_t>(number.bits)));
    return clang::cast<clang::FunctionDecl>(model != nullptr ? model
                                                             : linker.find_model(prefix + "other"));
}

}  // namespace

Value Invoker::invoke(const Call& call) {
    if (call.callee == nullptr) {
        if (program_.cxx() != nullptr && passes_differently(call)) {
            program_.crossings().check(builder_, Crossings::Caller::c, call.pointer);
        }
        return end_unwinding(invoke_instrumented(call, nullptr));
    }
    const Value no_result = constant(layout_.width(call.result_type), 0);
    if (const std::optional<std::string> message = failure_message(call.name)) {
        builder_.fail(PLAIT_FAIL_ASSERTION, *message);
        return no_result;
    }
    Linker& linker = program_.linker();
    const std::vector<Operand>& in = call.arguments;
    if (linker.is_wrapped(call.callee, call.name)) {
        builder_.refuse("the program defines __wrap_" + call.name +
                        ", and the linker's --wrap is not modelled; define '" + call.name +
                        "' itself in the test");
        return no_result;
    }
    if (const std::optional<FunctionId> in_cxx = program_.cxx_function(call.callee)) {
        return invoke_cxx(call, *in_cxx);
    }
    const bool is_library_call = goes_to_library(call);
    if (is_library_call &&
        is_contained({"abort", "__assert_fail", "__assert", "__assert_perror_fail"}, call.name)) {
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
    const clang::FunctionDecl* definition = linker.resolve_callee(call.callee, call.name);
    if (definition == nullptr) {
        return invoke_undefined(call);
    }
    if (!matches(call, definition)) {
        builder_.refuse("this call's types differ from those of the definition of '" + call.name +
                        "'; declare it in a header that both files include");
        return no_result;
    }
    check_nonnull(call, definition);
    if (is_library_call && call.name == "syscall" && !in.empty()) {
        return invoke_system_call(call, definition);
    }
    return invoke_instrumented(call, definition);
}

Value Invoker::end_unwinding(Value result) {
    if (CxxPart* cxx = program_.cxx()) {
        cxx->end_unwinding(builder_);
    }
    return result;
}

bool Invoker::passes_differently(const Call& call) const {
    const clang::ASTContext& context = function_.context();
    return is_passed_differently(call.result_type, context, true) ||
           llvm::any_of(call.arguments, [&](const Operand& argument) {
               return is_passed_differently(argument.type, context, false);
           });
}

Value Invoker::invoke_cxx(Call call, FunctionId callee) {
    if (passes_differently(call)) {
        builder_.refuse(crossing_refusal);
    }
    call.type = call.callee->getType()->castAs<clang::FunctionType>();
    return end_unwinding(invoke_instrumented(call, nullptr, callee));
}

Value Invoker::invoke_system_call(Call call, const clang::FunctionDecl* model) {
    // The kernel takes whole registers, so an `int` may stand for a size.
    for (auto& [value, type] : llvm::drop_begin(call.arguments)) {
        if (type->isIntegerType() && value.width < address_width) {
            value = builder_.resize(value, address_width);
            type = function_.context().UnsignedLongTy;
        }
    }
    const Value number = call.arguments[0].value;
    return invoke_instrumented(
        call, number.is_constant() ? system_call_model(program_.linker(), number) : model);
}

void Invoker::check_nonnull(const Call& call, const clang::FunctionDecl* definition) {
    if (function_.is_in_library()) {
        return;
    }
    const bool is_model = program_.linker().unit_of(definition->getASTContext()).is_library;
    for (unsigned i = 0; i < call.arguments.size(); ++i) {
        const auto& [value, type] = call.arguments[i];
        if (is_pointer(type) && (is_declared_nonnull(call.callee, i) ||
                                 (!is_model && is_declared_nonnull(definition, i)))) {
            builder_.fail_if(builder_.binary(PLAIT_EQ, value, 0), PLAIT_FAIL_CRASH,
                             "argument " + std::to_string(i + 1) + " of '" + call.name +
                                 "' is null, but is declared nonnull");
        }
    }
}

bool Invoker::goes_to_library(const Call& call) {
    const Linker::Definition own = program_.linker().resolve_in_program(call.callee, call.name);
    if (own == nullptr || !call.callee->getName().starts_with("__builtin_")) {
        return own == nullptr;
    }
    // Compilers expand a copy or a fill of a known size, and call the function for any other.
    return function_.is_in_library() || own == function_.declaration() ||
           (call.arguments.size() == 3 && call.arguments[2].value.is_constant());
}

bool Invoker::matches(const Call& call, const clang::FunctionDecl* definition) const {
    const clang::ASTContext& here = function_.context();
    const clang::ASTContext& there = definition->getASTContext();
    // A model spells the system's types in its own way.
    if (program_.linker().unit_of(there).is_library) {
        return true;
    }
    for (const auto& [argument, parameter] : llvm::zip(call.arguments, definition->parameters())) {
        const bool is_promoted = parameter->isKNRPromoted() && is_floating(parameter->getType());
        if (passing_of(argument.type, here) !=
            passing_of(is_promoted ? there.DoubleTy : parameter->getType(), there)) {
            return false;
        }
    }
    const QualType result = definition->getReturnType();
    const bool is_ignored = (!call.uses_result || call.result_type->isVoidType()) &&
                            !is_aggregate(call.result_type) && !is_aggregate(result);
    return is_ignored || passing_of(call.result_type, here) == passing_of(result, there);
}

Value Invoker::call_model(const std::string& name, std::vector<Value> arguments, unsigned width) {
    const auto* model = dyn_cast_or_null<clang::FunctionDecl>(program_.linker().find_model(name));
    if (model == nullptr) {
        builder_.refuse("plait's library has no model of '" + name + "'; reinstall plait");
        return word(0);
    }
    builder_.set_origin(builder_.module().derive_origin(builder_.origin(), SiteKind::call, name));
    return builder_.call(program_.function(model), std::move(arguments), width);
}

Value Invoker::invoke_instrumented(const Call& call, const clang::FunctionDecl* definition,
                                   FunctionId in_cxx) {
    Instruction instruction{.op = Op::call_indirect};
    const clang::FunctionType* type = call.type;
    if (definition != nullptr) {
        instruction = {.op = Op::call, .code = program_.function(definition)};
        type = definition->getType()->castAs<clang::FunctionType>();
    } else if (in_cxx != none) {
        instruction = {.op = Op::call, .code = in_cxx};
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
        instruction.operands.push_back(variadics_.pack(arguments.drop_front(fixed)));
    }
    const unsigned width = layout_.width(call.result_type);
    return builder_.emit(std::move(instruction), width);
}

Value Invoker::invoke_undefined(const Call& call) {
    const unsigned width = layout_.width(call.result_type);
    StringRef name = call.name;
    if (function_.is_in_library() && name.consume_front("__plait_")) {
        if (name == "run_destructors") {
            return builder_.call(program_.destructor_runner(), {}, width);
        }
        if (name == "end_thread_locals") {
            return builder_.call(program_.thread_local_ender(), {}, width);
        }
        if (name == "ignores_lock_misuse") {
            return constant(width, program_.input().leniency.lock_misuse ? 1 : 0);
        }
        if (name.consume_front("program_mentions_")) {
            return constant(width, program_.mentions(name.str()) ? 1 : 0);
        }
        if (name.consume_front("pure_")) {
            return invoke_pure(call, name.str());
        }
        std::vector<Value> arguments(call.arguments.size());
        llvm::transform(call.arguments, arguments.begin(), std::mem_fn(&Operand::value));
        return builder_.call_native(name.str(), std::move(arguments), width);
    }
    const auto is_real = [](const Operand& operand) { return is_floating(operand.type); };
    if (is_contained(program_.input().pure_functions, call.name) ||
        (is_math_function(call.name) && llvm::any_of(call.arguments, is_real))) {
        return invoke_pure(call, symbol_name(call.callee, call.name));
    }
    builder_.refuse(
        call.callee->getName().starts_with("__builtin_")
            ? "'" + call.callee->getNameAsString() + "' is not modelled; write it in standard C"
            : undefined_function_refusal({.name = call.name,
                                          .is_declared = !call.callee->isImplicit(),
                                          .is_numeric = is_numeric(call) && !call.arguments.empty(),
                                          .is_const = call.callee->hasAttr<clang::ConstAttr>()}));
    // No constant, so that both ways of a test of the result count as reachable.
    return builder_.variable(width);
}

Value Invoker::invoke_pure(const Call& call, const std::string& symbol) {
    const unsigned width = layout_.width(call.result_type);
    if (!is_numeric(call)) {
        builder_.refuse("'" + call.name +
                        "' cannot be treated as pure, which takes fixed numeric parameters and a "
                        "numeric result; " +
                        way_to_define(call.name));
        return constant(width, 0);
    }
    return builder_.resize(
        arithmetic_.apply(symbol, true, call.arguments, layout_.native_type(call.result_type),
                          llvm::is_contained(program_.input().pure_functions, call.name)),
        width);
}

}  // namespace plait::frontend
