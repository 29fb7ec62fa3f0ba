// C11's atomics, GCC's __atomic and __sync builtins, and the operands of inline assembly.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "frontend/assembly/assembly.hpp"
#include "frontend/c/function.hpp"

namespace plait::frontend {

using clang::AtomicExpr;
using clang::dyn_cast;
using llvm::StringRef;

namespace {

/// By the value of `__ATOMIC_RELAXED` and the rest. Consume is acquire.
constexpr std::array<plait_order, 6> orders{PLAIT_RELAXED, PLAIT_ACQUIRE, PLAIT_ACQUIRE,
                                            PLAIT_RELEASE, PLAIT_ACQ_REL, PLAIT_SEQ_CST};

struct Modification {
    plait_update update;
    /// Gives the new value; for a minimum or maximum, whether the old one is the lesser.
    plait_operator op;
};

std::optional<Modification> modification(StringRef name, bool signed_values) {
    const plait_operator less = signed_values ? PLAIT_SLT : PLAIT_ULT;
    return llvm::StringSwitch<std::optional<Modification>>(name)
        .Case("add", Modification{PLAIT_FETCH_ADD, PLAIT_ADD})
        .Case("sub", Modification{PLAIT_FETCH_SUB, PLAIT_SUB})
        .Case("and", Modification{PLAIT_FETCH_AND, PLAIT_AND})
        .Case("or", Modification{PLAIT_FETCH_OR, PLAIT_OR})
        .Case("xor", Modification{PLAIT_FETCH_XOR, PLAIT_XOR})
        .Case("nand", Modification{PLAIT_FETCH_NAND, PLAIT_AND})
        .Case("min", Modification{signed_values ? PLAIT_FETCH_SMIN : PLAIT_FETCH_UMIN, less})
        .Case("max", Modification{signed_values ? PLAIT_FETCH_SMAX : PLAIT_FETCH_UMAX, less})
        .Case("umin", Modification{PLAIT_FETCH_UMIN, PLAIT_ULT})
        .Case("umax", Modification{PLAIT_FETCH_UMAX, PLAIT_ULT})
        .Default(std::nullopt);
}

Value modified(Builder& builder, Modification how, Value old, Value operand) {
    const Value result = builder.binary(how.op, old, operand);
    if (how.update < PLAIT_FETCH_SMIN) {
        return how.update == PLAIT_FETCH_NAND ? builder.invert(result) : result;
    }
    const bool is_minimum = how.update == PLAIT_FETCH_SMIN || how.update == PLAIT_FETCH_UMIN;
    const Value keeps_old =
        builder.resize(is_minimum ? result : builder.invert(result), old.width, true);
    const Value difference = builder.binary(PLAIT_XOR, old, operand);
    return builder.binary(PLAIT_XOR, operand, builder.binary(PLAIT_AND, difference, keeps_old));
}

/// The operation's name without its family's prefix; empty for other languages' atomics.
StringRef operation_name(const AtomicExpr* expression) {
    StringRef name = expression->getOpAsString();
    return name.consume_front("__atomic_") || name.consume_front("__c11_atomic_") ? name : "";
}

Value call_native(Builder& builder, const std::string& name, std::vector<Value> arguments,
                  unsigned width) {
    return builder.emit({.op = Op::call_native,
                         .operands = std::move(arguments),
                         .code = builder.module().intern_native(name)},
                        width);
}

}  // namespace

Value FunctionLowering::with_order(Value order, Access kind, unsigned width,
                                   const std::function<Value(plait_order)>& access) {
    const Origin place = builder_.origin();
    const Value result = builder_.variable(width);
    const BlockId after = builder_.new_block();
    for (unsigned number = 0; number < orders.size(); ++number) {
        const plait_order next = orders.at(number);
        // As in GCC, an order that is not valid for the access is the strongest.
        const bool is_valid = kind == Access::other || next == PLAIT_RELAXED ||
                              next == (kind == Access::load ? PLAIT_ACQUIRE : PLAIT_RELEASE);
        const Value matches =
            next == PLAIT_SEQ_CST ? constant(1, 1) : builder_.binary(PLAIT_EQ, order, number);
        if (matches.is(0) || (!is_valid && next != PLAIT_SEQ_CST)) {
            continue;
        }
        builder_.choose(matches, [&] {
            builder_.set_origin(place);
            builder_.assign(result, access(next));
            builder_.jump(after);
        });
        if (matches.is(1)) {
            break;
        }
    }
    builder_.enter(after);
    return builder_.read(result);
}

unsigned FunctionLowering::atomic_width(const Place& object) {
    if (is_scalar(object.type)) {
        return layout_.stored_width(object.type);
    }
    const std::uint64_t size = layout_.size(plain(object.type));
    if (size == 0 || size > widest / 8) {
        move_to(object);
        builder_.refuse(
            "only atomic objects of 1 to 16 bytes are modelled; guard this one with a mutex");
        return 8;
    }
    return 8 * size;
}

std::optional<Value> FunctionLowering::partial_mask(const Place& object, unsigned width) {
    if (is_scalar(object.type)) {
        return std::nullopt;
    }
    const Value mask = constant(width, layout_.value_mask(object.type));
    return mask.is(low_bits(width)) ? std::nullopt : std::optional(mask);
}

Value FunctionLowering::load_atomically(const Place& object, unsigned width, plait_order order) {
    const std::optional<Value> mask = partial_mask(object, width);
    return mask ? call_native(builder_, "padded_load",
                              {object.location, word(width / 8), word(order), *mask}, width)
                : builder_.load(object.location, width, order);
}

Value FunctionLowering::exchange(const Place& object, Value bits, plait_order order) {
    const std::optional<Value> mask = partial_mask(object, bits.width);
    return mask ? call_native(builder_, "padded_exchange",
                              {object.location, word(bits.width / 8), word(order), *mask, bits},
                              bits.width)
                : builder_.update(PLAIT_EXCHANGE, object.location, bits, order);
}

Builder::Exchange FunctionLowering::compare_exchange(const Place& object, Value expected,
                                                     Value desired, plait_order order,
                                                     plait_order failure_order, bool weak) {
    const unsigned width = expected.width;
    const std::optional<Value> mask = partial_mask(object, width);
    if (!mask) {
        return builder_.compare_exchange(object.location, expected, desired, order, failure_order,
                                         weak);
    }
    const Value allowed = weak ? call_native(builder_, "weak_may_succeed", {}, 1) : constant(1, 1);
    const Value found = call_native(builder_, "padded_compare_exchange",
                                    {object.location, word(width / 8), word(order), *mask, expected,
                                     desired, word(failure_order), allowed},
                                    width);
    return {builder_.binary(PLAIT_AND, allowed, builder_.binary(PLAIT_EQ, found, expected)), found};
}

/// Padding need not be initialised, but it takes part in a comparison.
Value FunctionLowering::read_bits(const Place& place, unsigned width) {
    if (is_scalar(place.type)) {
        return builder_.resize(load(place), width, is_signed(place.type));
    }
    const Value mask = constant(width, layout_.value_mask(place.type));
    move_to(place);
    return builder_.emit({.op = Op::load_bits, .operands = {place.location, mask}}, width);
}

void FunctionLowering::write_bits(const Place& place, Value bits) {
    if (is_scalar(place.type)) {
        store(place, builder_.resize(bits, layout_.width(place.type)));
    } else {
        move_to(place);
        builder_.store(place.location, bits);
    }
}

Value FunctionLowering::value_bits(const Expr* expression, unsigned width) {
    const QualType type = expression->getType();
    return is_scalar(type)
               ? builder_.resize(scalar(expression), width, is_signed(type))
               : read_bits(
                     {.type = plain(type), .location = aggregate(expression), .source = expression},
                     width);
}

Value FunctionLowering::atomic(const AtomicExpr* expression) {
    const StringRef name = operation_name(expression);
    if (name.empty()) {
        return refuse_construct(expression);
    }
    const Place object = pointee(expression->getPtr());
    const Value address = address_of(object);
    const unsigned width = atomic_width(object);
    if (expression->isCmpXChg()) {
        return atomic_compare_exchange(expression, object);
    }
    const bool by_pointer = !value_pointers(expression).empty();
    const bool loads = name.starts_with("load");
    Value operand;
    if (expression->getOpAsString().starts_with("__c11_atomic_fetch") && is_pointer(object.type)) {
        operand =
            scaled({scalar(expression->getVal1()), expression->getVal1()->getType()}, object.type);
    } else if (!loads) {
        operand = by_pointer ? read_bits(pointee(expression->getVal1()), width)
                             : value_bits(expression->getVal1(), width);
    }
    if (name == "init") {
        move_to(object);
        builder_.store(address, operand);
        return operand;
    }
    std::optional<Place> receiver;
    if (by_pointer && name != "store") {
        receiver = pointee(loads ? expression->getVal1() : expression->getVal2());
    }
    const Value order = scalar(expression->getOrder());
    const Access write = name.starts_with("store") ? Access::store : Access::other;
    move_to(object);
    const Value result =
        with_order(order, loads ? Access::load : write, width, [&](plait_order chosen) {
            if (loads) {
                return load_atomically(object, width, chosen);
            }
            if (write == Access::store) {
                builder_.store(address, operand, chosen);
                return operand;
            }
            return name.starts_with("exchange") ? exchange(object, operand, chosen)
                                                : fetch_and_modify(object, name, operand, chosen);
        });
    if (receiver) {
        write_bits(*receiver, result);
    }
    return result;
}

Value FunctionLowering::atomic_compare_exchange(const AtomicExpr* expression, const Place& object) {
    const unsigned width = atomic_width(object);
    const bool is_generic = expression->getOp() == AtomicExpr::AO__atomic_compare_exchange;
    const Place expected = pointee(expression->getVal1());
    const Value desired = is_generic ? read_bits(pointee(expression->getVal2()), width)
                                     : value_bits(expression->getVal2(), width);
    const Value weak = expression->getOpAsString().starts_with("__c11")
                           ? constant(1, expression->getOpAsString().ends_with("weak") ? 1 : 0)
                           : builder_.is_nonzero(scalar(expression->getWeak()));
    const Value order = scalar(expression->getOrder());
    const Value failure_order = scalar(expression->getOrderFail());
    const Value old = read_bits(expected, width);
    const Value found = builder_.variable(width);
    move_to(object);
    const Value succeeded = with_order(order, Access::other, 1, [&](plait_order on_success) {
        return with_order(failure_order, Access::load, 1, [&](plait_order on_failure) {
            const Value outcome = builder_.variable(1);
            const auto attempt = [&](bool is_weak) {
                const Builder::Exchange result =
                    compare_exchange(object, old, desired, on_success, on_failure, is_weak);
                builder_.assign(found, result.found);
                builder_.assign(outcome, result.succeeded);
            };
            builder_.choose(weak, [&] { attempt(true); }, [&] { attempt(false); });
            return builder_.read(outcome);
        });
    });
    // A register needs no branch: after a success it already holds what was found.
    builder_.choose(expected.is_register() ? constant(1, 1) : builder_.invert(succeeded),
                    [&] { write_bits(expected, builder_.read(found)); });
    return succeeded;
}

/// `name` is like `fetch_add` or `fetch_and_add`, which give the old value, or like `add_fetch`.
Value FunctionLowering::fetch_and_modify(const Place& object, StringRef name, Value operand,
                                         plait_order order) {
    const bool gives_old = name.starts_with("fetch_");
    const StringRef operation = gives_old ? name.rsplit('_').second : name.split('_').first;
    const std::optional<Modification> how = modification(operation, is_signed(object.type));
    const bool is_real = is_floating(object.type);
    if (!how || (is_real && how->op != PLAIT_ADD && how->op != PLAIT_SUB)) {
        builder_.refuse("this atomic operation is not modelled; use a compare-and-exchange loop");
        return operand;
    }
    const auto change = [&](Value old) {
        return is_real ? arithmetic(how->op == PLAIT_ADD ? clang::BO_Add : clang::BO_Sub,
                                    {old, object.type}, {operand, object.type})
                       : modified(builder_, *how, old, operand);
    };
    const Value old =
        is_real ? builder_.update_by_retrying(object.location, operand.width, order, change)
                : builder_.update(how->update, object.location, operand, order);
    return gives_old ? old : change(old);
}

std::optional<Value> FunctionLowering::atomic_builtin(const clang::CallExpr* expression,
                                                      StringRef name) {
    if (name == "_mm_mfence") {
        builder_.fence(PLAIT_SEQ_CST);
        return word(0);
    }
    if (llvm::is_contained({"_mm_pause", "_mm_lfence", "_mm_sfence"}, name)) {
        return word(0);
    }
    if (name.consume_front("__sync_")) {
        return sync_builtin(expression, name.rtrim("_12468"));
    }
    if (!name.consume_front("__atomic_") && !name.consume_front("__c11_atomic_")) {
        return std::nullopt;
    }
    if (name.ends_with("lock_free")) {
        const Value size = scalar(expression->getArg(0));
        return layout_.number(expression)
            .value_or(builder_.resize(builder_.binary(PLAIT_ULE, size, 8), 8));
    }
    const Value order = scalar(expression->getArg(expression->getNumArgs() - 1));
    if (name == "signal_fence") {
        return word(0);
    }
    if (name == "thread_fence") {
        move_to(expression->getExprLoc());
        return with_order(order, Access::other, address_width, [&](plait_order chosen) {
            builder_.fence(chosen);
            return word(0);
        });
    }
    if (name != "clear" && name != "test_and_set") {
        return std::nullopt;
    }
    const Place flag = pointee(expression->getArg(0)->IgnoreImpCasts()->getType()->isPointerType()
                                   ? expression->getArg(0)->IgnoreImpCasts()
                                   : expression->getArg(0));
    const Value address = address_of(flag);
    move_to(flag);
    return with_order(
        order, name == "clear" ? Access::store : Access::other, 8, [&](plait_order chosen) {
            if (name == "clear") {
                builder_.store(address, constant(8, 0), chosen);
                return constant(8, 0);
            }
            return builder_.resize(builder_.is_nonzero(builder_.update(PLAIT_EXCHANGE, address,
                                                                       constant(8, 1), chosen)),
                                   8);
        });
}

std::optional<Value> FunctionLowering::sync_builtin(const clang::CallExpr* expression,
                                                    StringRef name) {
    if (name == "synchronize") {
        builder_.fence(PLAIT_SEQ_CST);
        return word(0);
    }
    const Place object = pointee(expression->getArg(0));
    const Value address = address_of(object);
    const unsigned width = atomic_width(object);
    const Value operand =
        name == "lock_release" ? constant(width, 0) : value_bits(expression->getArg(1), width);
    if (name.ends_with("compare_and_swap")) {
        const Value desired = value_bits(expression->getArg(2), width);
        move_to(object);
        const auto [succeeded, found] = builder_.compare_exchange(
            address, operand, desired, PLAIT_SEQ_CST, PLAIT_SEQ_CST, false);
        return builder_.resize(name.starts_with("bool") ? succeeded : found,
                               layout_.width(expression->getType()));
    }
    move_to(object);
    if (name == "lock_release") {
        builder_.store(address, operand, PLAIT_RELEASE);
        return word(0);
    }
    if (name == "lock_test_and_set" || name == "swap") {
        return builder_.update(PLAIT_EXCHANGE, address, operand,
                               name == "swap" ? PLAIT_SEQ_CST : PLAIT_ACQUIRE);
    }
    return fetch_and_modify(object, name, operand, PLAIT_SEQ_CST);
}

void FunctionLowering::assembly(const clang::GCCAsmStmt* statement) {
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
        } else if (const char modifier = piece.getModifier(); modifier != 'z') {
            text += "%" + std::string(modifier != 0 ? 1 : 0, modifier) +
                    std::to_string(piece.getOperandNo());
        }
    }

    std::vector<AssemblyOperand> operands;
    std::vector<Place> outputs;
    for (unsigned i = 0; i < statement->getNumOutputs(); ++i) {
        const Place& output = outputs.emplace_back(place(statement->getOutputExpr(i)));
        AssemblyOperand& operand = operands.emplace_back(AssemblyOperand{
            statement->getOutputConstraint(i).str(), true, layout_.width(output.type)});
        if (is_memory_constraint(operand.constraint)) {
            operand.value = address_of(output);
        } else if (!is_scalar(output.type)) {
            refuse_construct(statement->getOutputExpr(i));
        } else if (statement->isOutputPlusConstraint(i)) {
            operand.value = load(output);
        }
    }
    for (unsigned i = 0; i < statement->getNumInputs(); ++i) {
        const Expr* input = statement->getInputExpr(i);
        std::string constraint = statement->getInputConstraint(i).str();
        if (constraint.starts_with('[')) {
            constraint =
                std::to_string(statement->getNamedOperand(StringRef(constraint).trim("[]")));
        }
        const Value value =
            is_memory_constraint(constraint) ? address_of(place(input)) : scalar(input);
        operands.push_back({constraint, false, layout_.width(input->getType()), value});
    }

    const auto in_memory = llvm::find_if(outputs, [&](const Place& output) {
        return is_memory_constraint(operands[&output - outputs.data()].constraint);
    });
    move_to(
        statement->getAsmLoc(), SiteKind::access,
        in_memory != outputs.end() ? spelling(in_memory->source, context_) : "the operand of asm");
    if (statement->isAsmGoto() || !lower_assembly(builder_, text, operands)) {
        refuse(statement,
               "this inline assembly is not modelled; only x86 fences, pause, xchg and "
               "lock-prefixed updates are, so use an __atomic builtin instead");
        return;
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (const std::optional<Value> value = operands[i].value;
            value && !is_memory_constraint(operands[i].constraint)) {
            store(outputs[i], builder_.resize(*value, operands[i].width));
        }
    }
}

}  // namespace plait::frontend
