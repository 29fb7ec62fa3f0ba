#include "frontend/c/function/atomics.hpp"

#include "frontend/common/atomic_updates.hpp"
#include "frontend/common/memory_orders.hpp"
#include "frontend/common/wide_atomics.hpp"

namespace plait::frontend {

using clang::AtomicExpr;
using clang::Expr;
using clang::QualType;
using llvm::StringRef;

namespace {

/// The operation's name without its family's prefix; empty for other languages' atomics.
StringRef operation_name(const AtomicExpr* expression) {
    StringRef name = expression->getOpAsString();
    return name.consume_front("__atomic_") || name.consume_front("__c11_atomic_") ? name : "";
}

}  // namespace

Value Atomics::operation(const AtomicExpr* expression, const std::optional<Lvalue>& target) {
    const StringRef name = operation_name(expression);
    if (name.empty()) {
        return function_.refuse_construct(expression);
    }
    const Lvalue object = lvalues_.pointee(expression->getPtr());
    if (wide_.is_wide(object.type)) {
        return wide_.operation(expression, name, object, target);
    }
    const Value address = accesses_.address_of(object);
    const unsigned width = atomic_accesses_.width_of(object);
    if (expression->isCmpXChg()) {
        return compare_exchange(expression, object);
    }
    const bool by_pointer = !value_pointers(expression).empty();
    const bool loads = name.starts_with("load");
    Value operand;
    if (expression->getOpAsString().starts_with("__c11_atomic_fetch") && is_pointer(object.type)) {
        operand = arithmetic_.scaled(
            {evaluator_.scalar(expression->getVal1()), expression->getVal1()->getType()},
            object.type);
    } else if (!loads) {
        operand = by_pointer ? accesses_.read_bits(lvalues_.pointee(expression->getVal1()), width)
                             : value_bits(expression->getVal1(), width);
    }
    if (name == "init") {
        accesses_.move_to(object);
        builder_.store(address, operand);
        return operand;
    }
    std::optional<Lvalue> receiver = target;
    if (by_pointer && name != "store") {
        receiver = lvalues_.pointee(loads ? expression->getVal1() : expression->getVal2());
    }
    const Value order = evaluator_.scalar(expression->getOrder());
    const OrderUse write = name.starts_with("store") ? OrderUse::store : OrderUse::other;
    accesses_.move_to(object);
    const Value result =
        with_order(builder_, order, loads ? OrderUse::load : write, width, [&](plait_order chosen) {
            if (loads) {
                return atomic_accesses_.load(object, width, chosen);
            }
            if (write == OrderUse::store) {
                builder_.store(address, operand, chosen);
                return operand;
            }
            return name.starts_with("exchange") ? atomic_accesses_.exchange(object, operand, chosen)
                                                : fetch_and_modify(object, name, operand, chosen);
        });
    if (receiver) {
        accesses_.write_bits(*receiver, result);
    }
    return result;
}

void Atomics::load_aggregate(const Lvalue& object, const Lvalue& target) {
    if (wide_.is_wide(object.type)) {
        wide_.load(object, target);
        return;
    }
    const unsigned width = atomic_accesses_.width_of(object);
    accesses_.move_to(object);
    accesses_.write_bits(target, atomic_accesses_.load(object, width, PLAIT_SEQ_CST));
}

void Atomics::store_aggregate(const Lvalue& object, const Lvalue& source) {
    if (wide_.is_wide(object.type)) {
        wide_.store(object, source);
        return;
    }
    const Value bits = accesses_.read_bits(source, atomic_accesses_.width_of(object));
    accesses_.move_to(object);
    builder_.store(object.location, bits, PLAIT_SEQ_CST);
}

std::optional<Value> Atomics::builtin(const clang::CallExpr* expression, StringRef name) {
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
        if (const std::optional<Value> known = layout_.number(expression)) {
            return known;
        }
        const Value size = evaluator_.scalar(expression->getArg(0));
        const Value address =
            expression->getNumArgs() > 1 ? evaluator_.scalar(expression->getArg(1)) : word(0);
        return builder_.resize(is_lock_free(builder_, size, address), 8);
    }
    const Value order = evaluator_.scalar(expression->getArg(expression->getNumArgs() - 1));
    if (name == "signal_fence" || name == "thread_fence") {
        function_.move_to(expression->getExprLoc());
        return with_order(builder_, order, OrderUse::other, address_width, [&](plait_order chosen) {
            builder_.fence(name == "thread_fence" ? chosen : PLAIT_RELAXED);
            return word(0);
        });
    }
    if (name != "clear" && name != "test_and_set") {
        return std::nullopt;
    }
    const Lvalue flag =
        lvalues_.pointee(expression->getArg(0)->IgnoreImpCasts()->getType()->isPointerType()
                             ? expression->getArg(0)->IgnoreImpCasts()
                             : expression->getArg(0));
    const Value address = accesses_.address_of(flag);
    accesses_.move_to(flag);
    return with_order(builder_, order, name == "clear" ? OrderUse::store : OrderUse::other, 8,
                      [&](plait_order chosen) {
                          if (name == "clear") {
                              builder_.store(address, constant(8, 0), chosen);
                              return constant(8, 0);
                          }
                          return builder_.resize(
                              builder_.is_nonzero(
                                  builder_.update(PLAIT_EXCHANGE, address, constant(8, 1), chosen)),
                              8);
                      });
}

Value Atomics::compare_exchange(const AtomicExpr* expression, const Lvalue& object) {
    const unsigned width = atomic_accesses_.width_of(object);
    const bool is_generic = expression->getOp() == AtomicExpr::AO__atomic_compare_exchange;
    const Lvalue expected = lvalues_.pointee(expression->getVal1());
    const Value desired = is_generic
                              ? accesses_.read_bits(lvalues_.pointee(expression->getVal2()), width)
                              : value_bits(expression->getVal2(), width);
    const Value weak = expression->getOpAsString().starts_with("__c11")
                           ? constant(1, expression->getOpAsString().ends_with("weak") ? 1 : 0)
                           : builder_.is_nonzero(evaluator_.scalar(expression->getWeak()));
    const Value order = evaluator_.scalar(expression->getOrder());
    const Value failure_order = evaluator_.scalar(expression->getOrderFail());
    const Value old = accesses_.read_bits(expected, width);
    const Value found = builder_.variable(width);
    accesses_.move_to(object);
    const Value succeeded =
        with_order(builder_, order, OrderUse::other, 1, [&](plait_order on_success) {
            return with_order(
                builder_, failure_order, OrderUse::failure, 1, [&](plait_order on_failure) {
                    const Value outcome = builder_.variable(1);
                    const auto attempt = [&](bool is_weak) {
                        const Builder::Exchange result = atomic_accesses_.compare_exchange(
                            object, old, desired, on_success, on_failure, is_weak);
                        builder_.assign(found, result.found);
                        builder_.assign(outcome, result.succeeded);
                    };
                    builder_.choose(weak, [&] { attempt(true); }, [&] { attempt(false); });
                    return builder_.read(outcome);
                });
        });
    // A register needs no branch: after a success it already holds what was found.
    builder_.choose(expected.is_register() ? constant(1, 1) : builder_.invert(succeeded),
                    [&] { accesses_.write_bits(expected, builder_.read(found)); });
    return succeeded;
}

/// `name` is like `fetch_add` or `fetch_and_add`, which give the old value, or like `add_fetch`.
Value Atomics::fetch_and_modify(const Lvalue& object, StringRef name, Value operand,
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
        return is_real ? arithmetic_.binary(how->op == PLAIT_ADD ? clang::BO_Add : clang::BO_Sub,
                                            {old, object.type}, {operand, object.type})
                       : modified(builder_, *how, old, operand);
    };
    const Value old =
        is_real ? builder_.update_by_retrying(object.location, operand.width, order, change)
                : builder_.update(how->update, object.location, operand, order);
    return gives_old ? old : change(old);
}

std::optional<Value> Atomics::sync_builtin(const clang::CallExpr* expression, StringRef name) {
    if (name == "synchronize") {
        builder_.fence(PLAIT_SEQ_CST);
        return word(0);
    }
    const Lvalue object = lvalues_.pointee(expression->getArg(0));
    const Value address = accesses_.address_of(object);
    const unsigned width = atomic_accesses_.width_of(object);
    const Value operand =
        name == "lock_release" ? constant(width, 0) : value_bits(expression->getArg(1), width);
    if (name.ends_with("compare_and_swap")) {
        const Value desired = value_bits(expression->getArg(2), width);
        accesses_.move_to(object);
        const auto [succeeded, found] = builder_.compare_exchange(
            address, operand, desired, PLAIT_SEQ_CST, PLAIT_SEQ_CST, false);
        return builder_.resize(name.starts_with("bool") ? succeeded : found,
                               layout_.width(expression->getType()));
    }
    accesses_.move_to(object);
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

Value Atomics::value_bits(const Expr* expression, unsigned width) {
    const QualType type = expression->getType();
    return is_scalar(type) ? builder_.resize(evaluator_.scalar(expression), width, is_signed(type))
                           : accesses_.read_bits({.type = plain(type),
                                                  .location = evaluator_.aggregate(expression),
                                                  .source = expression},
                                                 width);
}

}  // namespace plait::frontend
