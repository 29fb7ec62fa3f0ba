#include "frontend/common/wide_atomics.hpp"

#include <fmt/format.h>

#include <utility>

namespace plait::frontend {

Value is_lock_free(Builder& builder, Value size, Value address) {
    const Value room = builder.binary(PLAIT_SUB, word(8), builder.binary(PLAIT_AND, address, 7));
    return builder.binary(PLAIT_ULE, size, room);
}

WideAtomic::WideAtomic(Builder& builder, Lock lock, Value address, Pieces masks)
    : builder_(builder), lock_(lock), address_(address), masks_(std::move(masks)) {}

void WideAtomic::load(const Pieces& found, plait_order order) {
    call(lock_.take);
    load_pieces(found, order);
    call(lock_.release);
}

void WideAtomic::store(const Pieces& value, plait_order order) {
    call(lock_.take);
    for (std::size_t piece = 0; piece < masks_.size(); ++piece) {
        builder_.store(visit(piece), value[piece], order);
    }
    call(lock_.release);
}

void WideAtomic::exchange(const Pieces& found, const Pieces& value, plait_order order) {
    call(lock_.take);
    exchange_pieces(found, value, order);
    call(lock_.release);
}

Value WideAtomic::compare_exchange(const Pieces& found, const Pieces& expected,
                                   const Pieces& desired, plait_order order,
                                   plait_order failure_order, Value weak) {
    // The first look must acquire no more than either outcome does.
    const plait_order first_order =
        order == PLAIT_RELAXED || order == PLAIT_RELEASE ? PLAIT_RELAXED : failure_order;
    const Value succeeds = builder_.variable(1);
    builder_.assign(succeeds, constant(1, 1));
    builder_.choose(
        weak, [&] { builder_.assign(succeeds, builder_.call_native("weak_may_succeed", {}, 1)); });
    call(lock_.take);
    load_pieces(found, first_order);
    Value matches = builder_.read(succeeds);
    for (std::size_t piece = 0; piece < masks_.size(); ++piece) {
        matches = builder_.binary(
            PLAIT_AND, matches,
            builder_.binary(PLAIT_EQ, builder_.read(found[piece]), expected[piece]));
    }
    builder_.choose(
        matches, [&] { exchange_pieces(found, desired, order); },
        [&] {
            if (first_order != failure_order) {
                load_pieces(found, failure_order);
            }
        });
    call(lock_.release);
    return matches;
}

void WideAtomic::call(FunctionId function) {
    builder_.set_origin(builder_.module().derive_origin(origin_, SiteKind::call, {}));
    builder_.call(function, {address_});
    builder_.set_origin(origin_);
}

Value WideAtomic::visit(std::size_t piece) {
    Module& module = builder_.module();
    const std::uint64_t first = piece * piece_bytes;
    builder_.set_origin(
        module.derive_origin(origin_, SiteKind::access,
                             fmt::format("{} (bytes {}-{})", module.origins[origin_].text, first,
                                         first + masks_[piece].width / 8 - 1)));
    return builder_.offset(address_, first);
}

void WideAtomic::load_pieces(const Pieces& found, plait_order order) {
    for (std::size_t piece = 0; piece < masks_.size(); ++piece) {
        const Value mask = masks_[piece];
        builder_.assign(found[piece],
                        builder_.call_native(
                            "padded_load", {visit(piece), word(mask.width / 8), word(order), mask},
                            mask.width));
    }
}

void WideAtomic::exchange_pieces(const Pieces& found, const Pieces& value, plait_order order) {
    for (std::size_t piece = 0; piece < masks_.size(); ++piece) {
        const Value mask = masks_[piece];
        builder_.assign(found[piece], builder_.call_native("padded_exchange",
                                                           {visit(piece), word(mask.width / 8),
                                                            word(order), mask, value[piece]},
                                                           mask.width));
    }
}

}  // namespace plait::frontend
