#include "frontend/c/function/wide_aggregates.hpp"

#include <algorithm>

#include "frontend/common/memory_orders.hpp"

namespace plait::frontend {

using clang::AtomicExpr;
using clang::Expr;

bool WideAggregates::is_wide(clang::QualType type) const {
    if (!is_aggregate(type)) {
        return false;
    }
    const std::uint64_t size = layout_.size(plain(type));
    return size > WideAtomic::piece_bytes && size <= WideAtomic::most_bytes;
}

Value WideAggregates::operation(const AtomicExpr* expression, llvm::StringRef name,
                                const Lvalue& object, const std::optional<Lvalue>& target) {
    if (expression->isCmpXChg()) {
        return compare_exchange(expression, object);
    }
    const bool by_pointer = !value_pointers(expression).empty();
    const bool loads = name == "load";
    const bool stores = name == "store";
    if (!loads && !stores && name != "exchange" && name != "init") {
        return function_.refuse_construct(expression);
    }
    const Pieces value = loads ? Pieces() : operand(expression->getVal1(), by_pointer, object);
    if (name == "init") {
        write(object, value);
        return word(0);
    }
    const std::optional<Lvalue> receiver =
        by_pointer && !stores
            ? lvalues_.pointee(loads ? expression->getVal1() : expression->getVal2())
            : target;
    const Value order = evaluator_.scalar(expression->getOrder());
    const Pieces found = variables_for(object);
    WideAtomic atomic = wide_atomic(object);
    const OrderUse write_use = stores ? OrderUse::store : OrderUse::other;
    with_order(builder_, order, loads ? OrderUse::load : write_use, 1, [&](plait_order chosen) {
        if (loads) {
            atomic.load(found, chosen);
        } else if (stores) {
            atomic.store(value, chosen);
        } else {
            atomic.exchange(found, value, chosen);
        }
        return constant(1, 0);
    });
    if (receiver) {
        write(*receiver, found);
    }
    return word(0);
}

void WideAggregates::load(const Lvalue& object, const Lvalue& target) {
    const Pieces found = variables_for(object);
    wide_atomic(object).load(found, PLAIT_SEQ_CST);
    write(target, found);
}

void WideAggregates::store(const Lvalue& object, const Lvalue& source) {
    const Pieces value = read(source, object);
    wide_atomic(object).store(value, PLAIT_SEQ_CST);
}

Value WideAggregates::compare_exchange(const AtomicExpr* expression, const Lvalue& object) {
    const Lvalue expected = lvalues_.pointee(expression->getVal1());
    const Pieces desired =
        operand(expression->getVal2(),
                expression->getOp() == AtomicExpr::AO__atomic_compare_exchange, object);
    const Value weak = expression->getOpAsString().starts_with("__c11")
                           ? constant(1, expression->getOpAsString().ends_with("weak") ? 1 : 0)
                           : builder_.is_nonzero(evaluator_.scalar(expression->getWeak()));
    const Value order = evaluator_.scalar(expression->getOrder());
    const Value failure_order = evaluator_.scalar(expression->getOrderFail());
    const Pieces old = read(expected, object);
    const Pieces found = variables_for(object);
    WideAtomic atomic = wide_atomic(object);
    const Value succeeded =
        with_order(builder_, order, OrderUse::other, 1, [&](plait_order on_success) {
            return with_order(builder_, failure_order, OrderUse::failure, 1,
                              [&](plait_order on_failure) {
                                  return atomic.compare_exchange(found, old, desired, on_success,
                                                                 on_failure, weak);
                              });
        });
    builder_.choose(builder_.invert(succeeded), [&] { write(expected, found); });
    return succeeded;
}

WideAggregates::Pieces WideAggregates::masks_of(const Lvalue& object) const {
    const std::uint64_t size = layout_.size(plain(object.type));
    Pieces masks;
    for (std::uint64_t first = 0; first < size; first += WideAtomic::piece_bytes) {
        masks.push_back(
            constant(8 * std::min(WideAtomic::piece_bytes, size - first),
                     layout_.value_mask(object.type, -8 * static_cast<std::int64_t>(first))));
    }
    return masks;
}

WideAggregates::Pieces WideAggregates::variables_for(const Lvalue& object) {
    Pieces pieces = masks_of(object);
    for (Value& piece : pieces) {
        piece = builder_.variable(piece.width);
    }
    return pieces;
}

WideAtomic WideAggregates::wide_atomic(const Lvalue& object) {
    ProgramLowering& program = function_.program();
    const auto model = [&](const char* name) {
        const auto* function =
            clang::dyn_cast_or_null<clang::FunctionDecl>(program.linker().find_model(name));
        if (function == nullptr) {
            builder_.refuse("plait's library has no model of wide atomics; reinstall plait");
        }
        return function != nullptr ? program.function(function) : FunctionId{0};
    };
    accesses_.move_to(object);
    return {builder_,
            {model("__plait_lock_wide_atomic"), model("__plait_unlock_wide_atomic")},
            object.location,
            masks_of(object)};
}

WideAggregates::Pieces WideAggregates::operand(const Expr* expression, bool by_pointer,
                                               const Lvalue& object) {
    return read(by_pointer ? lvalues_.pointee(expression)
                           : Lvalue{.type = plain(expression->getType()),
                                    .location = evaluator_.aggregate(expression),
                                    .source = expression},
                object);
}

WideAggregates::Pieces WideAggregates::read(const Lvalue& source, const Lvalue& object) {
    accesses_.move_to(source);
    Pieces pieces;
    for (const Value& mask : masks_of(object)) {
        const Value address =
            builder_.offset(source.location, pieces.size() * WideAtomic::piece_bytes);
        pieces.push_back(
            builder_.emit({.op = Op::load_bits, .operands = {address, mask}}, mask.width));
    }
    return pieces;
}

void WideAggregates::write(const Lvalue& target, const Pieces& pieces) {
    accesses_.move_to(target);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        builder_.store(builder_.offset(target.location, piece * WideAtomic::piece_bytes),
                       builder_.read(pieces[piece]));
    }
}

}  // namespace plait::frontend
