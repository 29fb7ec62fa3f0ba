#include <llvm/Analysis/ValueTracking.h>

#include "frontend/common/library_names.hpp"
#include "frontend/cxx/function/instructions.hpp"
#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/source/names.hpp"

namespace plait::frontend::cxx {
namespace {

constexpr std::uint64_t slot_bytes = 8;

class CallLowering {
public:
    CallLowering(Frame& frame, llvm::CallBase& call) : frame_(frame), call_(call) {}

    void run() {
        llvm::GlobalValue* callee = named_callee(call_);
        if (callee == nullptr) {
            std::vector<Value> operands = arguments(false);
            operands.insert(operands.begin(), frame_.value(call_.getCalledOperand()));
            frame_.move_to_call(call_, "");
            if (passes_words()) {
                program_.c_part().check_callee(builder_, operands.front());
            }
            take(builder_.emit({.op = Op::call_indirect, .operands = std::move(operands)}, width_));
        } else {
            call_by_name(*callee);
        }
        for (const Value& temporary : llvm::reverse(temporaries_)) {
            builder_.emit({.op = Op::local_end, .operands = {temporary}});
        }
    }

private:
    void take(Value result) {
        if (width_ != 0) {
            frame_.define_packed(call_, builder_.resize(result, width_));
        }
    }

    /// Clang marks all other values `noundef`.
    bool passes_words() const {
        return (width_ != 0 && !call_.hasRetAttr(llvm::Attribute::NoUndef)) ||
               tag_of(call_, Tag::wide_arguments) ||
               llvm::any_of(call_.args(), [&](const llvm::Use& argument) {
                   return !call_.paramHasAttr(argument.getOperandNo(), llvm::Attribute::NoUndef) &&
                          !call_.paramHasAttr(argument.getOperandNo(), llvm::Attribute::StructRet);
               });
    }

    /// It lasts until the call has returned.
    Value temporary(std::uint64_t size) {
        const Origin origin = builder_.origin();
        builder_.set_origin(program_.module().derive_origin(origin, SiteKind::object, "arguments"));
        temporaries_.push_back(
            builder_.emit({.op = Op::local_begin, .operands = {word(size)}, .code = 2 * slot_bytes},
                          address_width));
        builder_.set_origin(origin);
        return temporaries_.back();
    }

    std::uint64_t variadic_size(unsigned index) const {
        llvm::Type* type = call_.isByValArgument(index) ? call_.getParamByValType(index)
                                                        : call_.getArgOperand(index)->getType();
        return frame_.layout().getTypeAllocSize(type);
    }

    Value pack_variadics(unsigned first) {
        std::uint64_t size = 0;
        for (unsigned i = first; i < call_.arg_size(); ++i) {
            size += llvm::alignTo(variadic_size(i), slot_bytes);
        }
        if (size == 0) {
            return word(0);
        }
        const Value buffer = temporary(size);
        Value cursor = buffer;
        for (unsigned i = first; i < call_.arg_size(); ++i) {
            const Value value = frame_.operand(call_, i);
            if (call_.isByValArgument(i)) {
                builder_.copy_bytes(cursor, value, word(variadic_size(i)));
            } else {
                // A plain 0 often stands for a null pointer, and on x86-64 it is one.
                const unsigned least = value.is(0) ? address_width : 8;
                builder_.store(cursor, builder_.resize(value, llvm::alignTo(value.width, least)));
            }
            cursor = builder_.offset(cursor, llvm::alignTo(variadic_size(i), slot_bytes));
        }
        return buffer;
    }

    /// Moves `index` on. C and the runtime take a 128-bit integer whole.
    Value next_argument(unsigned& index, bool joins_halves) {
        const bool is_half = joins_halves && index < widest &&
                             (tag_of(call_, Tag::wide_arguments).value_or(0) >> index & 1) != 0;
        const bool is_signed = call_.paramHasAttr(index, llvm::Attribute::SExt);
        const Value value = frame_.packed(call_.getArgOperand(index++));
        if (!is_half) {
            return builder_.resize(value, is_signed ? std::max(value.width, 32U) : value.width,
                                   true);
        }
        const Value high = builder_.resize(frame_.operand(call_, index++), widest);
        return builder_.binary(PLAIT_OR, builder_.binary(PLAIT_SHL, high, address_width),
                               builder_.resize(value, widest));
    }

    std::vector<Value> arguments(bool joins_halves) {
        std::vector<Value> values;
        unsigned index = 0;
        while (index < call_.getFunctionType()->getNumParams()) {
            values.push_back(next_argument(index, joins_halves));
        }
        if (call_.getFunctionType()->isVarArg()) {
            values.push_back(pack_variadics(index));
        }
        return values;
    }

    /// Clang has cut a small struct into words, and C wants its address.
    Value gather(unsigned& index, std::uint64_t size) {
        const Value copy = temporary(llvm::alignTo(size, slot_bytes));
        for (std::uint64_t offset = 0; offset < size && index < call_.arg_size();) {
            const Value piece = frame_.operand(call_, index++);
            builder_.store(builder_.offset(copy, offset), piece);
            offset += llvm::alignTo(piece.width / 8, slot_bytes);
        }
        return copy;
    }

    void call_c(const CFunction& callee, const std::string& name) {
        std::vector<Value> values;
        unsigned index = 0;
        const bool returns_words = callee.aggregate_result && !call_.hasStructRetAttr();
        if (callee.aggregate_result) {
            values.push_back(returns_words ? temporary(2 * slot_bytes)
                                           : next_argument(index, false));
        }
        const unsigned fixed = call_.getFunctionType()->getNumParams();
        for (std::size_t parameter = 0; index < fixed; ++parameter) {
            const bool is_cut = parameter < callee.aggregates.size() &&
                                callee.aggregates[parameter] &&
                                !call_.paramHasAttr(index, llvm::Attribute::NoUndef);
            values.push_back(is_cut ? gather(index, *callee.aggregates[parameter])
                                    : next_argument(index, true));
        }
        if (call_.getFunctionType()->isVarArg()) {
            values.push_back(pack_variadics(index));
        }
        frame_.move_to_call(call_, name);
        const Value result = builder_.call(callee.id, values, returns_words ? 0 : width_);
        take(returns_words && width_ != 0
                 ? builder_.emit(
                       {.op = Op::load_bits, .operands = {values[0], constant(width_, 0)}}, width_)
                 : result);
    }

    /// The model of `syscall` itself would bring those of all system calls into the program.
    void call_system(const CFunction& general) {
        const Value number = frame_.operand(call_, 0);
        const Value buffer = temporary(slot_bytes * call_.arg_size());
        for (unsigned i = 1; i < call_.arg_size(); ++i) {
            // The kernel takes whole registers, so an `int` may stand for a size.
            builder_.store(builder_.offset(buffer, slot_bytes * (i - 1)),
                           builder_.resize(frame_.operand(call_, i), address_width));
        }
        std::optional<FunctionId> model;
        if (number.is_constant()) {
            const std::string prefix = "__plait_syscall_";
            model =
                program_.model(prefix + std::to_string(static_cast<std::uint64_t>(number.bits)));
            model = model ? model : program_.model(prefix + "other");
        }
        frame_.move_to_call(call_, "syscall");
        take(builder_.call(model.value_or(general.id), {number, buffer}, width_));
    }

    /// Returns whether the front end itself gives the library's function its meaning.
    bool call_builtin(const std::string& symbol) {
        if (llvm::StringRef text; symbol == "__assert_fail" && !call_.arg_empty() &&
                                  llvm::getConstantStringInfo(call_.getArgOperand(0), text)) {
            // The other arguments name the file and line, which must not reach the fingerprint.
            builder_.fail(PLAIT_FAIL_ASSERTION, "assertion failed: " + text.str());
        } else if (llvm::is_contained({"__assert_fail", "__assert", "__assert_perror_fail"},
                                      symbol)) {
            builder_.fail(PLAIT_FAIL_ASSERTION, "assertion failed");
        } else if (symbol == "abort") {
            builder_.fail(PLAIT_FAIL_ASSERTION, "abort() was called");
        } else if (symbol == "__plait_unwind") {
            program_.pending().set(builder_, frame_.operand(call_, 0));
        } else if (symbol == "pthread_exit" && !call_.doesNotThrow()) {
            program_.pending().begin_thread_exit(builder_, frame_.operand(call_, 0));
        } else if (symbol == "thrd_exit" && !call_.doesNotThrow()) {
            builder_.refuse("thrd_exit would run no destructor here; call pthread_exit");
        } else if (symbol == "pthread_cancel" && !program_.input().lowers_c_as_cxx) {
            builder_.refuse(
                "cancelling a thread of a C++ program is not modelled; ask it to stop "
                "with a flag or a std::stop_token");
        } else {
            return lower_wide_atomic(frame_, call_, symbol);
        }
        return true;
    }

    void call_by_name(llvm::GlobalValue& callee) {
        const std::string symbol = symbol_of(callee);
        if (const std::optional<std::string> message = failure_message(symbol)) {
            return builder_.fail(PLAIT_FAIL_ASSERTION, *message);
        }
        const SymbolTable::Definition definition = program_.symbols().resolve(callee);
        auto* body = llvm::dyn_cast_or_null<llvm::Function>(definition.object);
        const bool is_users =
            definition.c_provider == Provider::program ||
            (body != nullptr && !program_.symbols().unit_of(*body->getParent()).is_model);
        if (!is_users && call_builtin(symbol)) {
            return;
        }
        if (body != nullptr) {
            std::vector<Value> values = arguments(false);
            const FunctionId id = program_.function(*body);
            frame_.move_to_call(call_, program_.module().functions[id].name);
            return take(builder_.call(id, std::move(values), width_));
        }
        const std::optional<CFunction> in_c =
            definition.c_provider
                ? program_.c_part().function(definition.c_symbol, *definition.c_provider)
                : std::nullopt;
        if (!in_c) {
            call_undefined(symbol);
        } else if (!is_users && symbol == "syscall" && !call_.arg_empty()) {
            call_system(*in_c);
        } else {
            call_c(*in_c, definition.c_symbol.starts_with("_Z") ? short_name(callee)
                                                                : definition.c_symbol);
        }
    }

    /// Clang returns a 128-bit integer as two halves.
    llvm::Type* result_type() const {
        llvm::Type* type = call_.getType();
        llvm::Type* half = llvm::Type::getInt64Ty(type->getContext());
        return type == llvm::StructType::get(half, half)
                   ? llvm::Type::getInt128Ty(type->getContext())
                   : type;
    }

    bool is_numeric() const {
        const auto is_number = [](const llvm::Type* type) {
            return type->isIntegerTy() || type->isFloatingPointTy();
        };
        return is_number(result_type()) && !call_.getFunctionType()->isVarArg() &&
               llvm::all_of(call_.getFunctionType()->params(), is_number);
    }

    void call_pure(const std::string& symbol, bool is_users) {
        if (!is_numeric()) {
            throw NotModelled("'" + full_name(symbol) +
                              "' cannot be treated as pure, which takes fixed numeric parameters "
                              "and a numeric result; " +
                              way_to_define(symbol));
        }
        PureFunction pure{native_type(result_type()), {}, symbol, true, is_users};
        std::vector<Value> values;
        for (unsigned index = 0; index < call_.arg_size();) {
            llvm::Type* type = call_.getArgOperand(index)->getType();
            const Value value = next_argument(index, true);
            pure.parameters.push_back(native_type(
                type->isIntegerTy() ? llvm::IntegerType::get(type->getContext(), value.width)
                                    : type));
            values.push_back(builder_.resize(value, pure.parameters.back().width));
        }
        take(builder_.apply(pure, std::move(values)));
    }

    void call_primitive(llvm::StringRef name) {
        if (name.consume_front("pure_")) {
            call_pure(name.str(), false);
        } else if (name == "end_thread_locals") {
            builder_.call(program_.c_part().thread_local_ender(), {});
        } else {
            take(builder_.call_native(name.str(), arguments(true), width_));
        }
    }

    void call_undefined(const std::string& symbol) {
        frame_.move_to_call(call_, without_arguments(full_name(symbol)));
        const auto is_real = [](const llvm::Value* value) {
            return value->getType()->isFloatingPointTy();
        };
        const bool is_users_pure = llvm::is_contained(program_.input().pure_functions, symbol);
        if (llvm::StringRef name = symbol; name.consume_front("__plait_")) {
            call_primitive(name);
        } else if (is_users_pure ||
                   (is_math_function(symbol) && llvm::any_of(call_.args(), is_real))) {
            call_pure(symbol, is_users_pure);
        } else if (!symbol.starts_with("_Z")) {
            throw NotModelled(
                undefined_function_refusal({.name = symbol,
                                            .is_numeric = is_numeric() && !call_.arg_empty(),
                                            .is_const = call_.doesNotAccessMemory()}));
        } else if (short_name(*named_callee(call_)).starts_with("std::")) {
            throw NotModelled("the C++ library's function '" + full_name(symbol) +
                              "' has no model; keep it out of the test, or define it there");
        } else {
            throw NotModelled(undefined_function_refusal({.name = full_name(symbol)}));
        }
    }

    Frame& frame_;
    llvm::CallBase& call_;
    IrProgram& program_ = frame_.program();
    Builder& builder_ = frame_.builder();
    unsigned width_ = packed_width(call_.getType(), frame_.layout());
    std::vector<Value> temporaries_;
};

}  // namespace

void lower_call(Frame& frame, llvm::CallBase& call) {
    CallLowering(frame, call).run();
}

}  // namespace plait::frontend::cxx
