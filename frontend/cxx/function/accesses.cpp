#include "frontend/common/memory_orders.hpp"
#include "frontend/common/wide_atomics.hpp"
#include "frontend/cxx/function/instructions.hpp"
#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/source/types.hpp"

namespace plait::frontend::cxx {
namespace {

plait_order order_for(llvm::AtomicOrdering ordering) {
    switch (ordering) {
        case llvm::AtomicOrdering::NotAtomic: return PLAIT_PLAIN;
        case llvm::AtomicOrdering::Acquire: return PLAIT_ACQUIRE;
        case llvm::AtomicOrdering::Release: return PLAIT_RELEASE;
        case llvm::AtomicOrdering::AcquireRelease: return PLAIT_ACQ_REL;
        case llvm::AtomicOrdering::SequentiallyConsistent: return PLAIT_SEQ_CST;
        default: return PLAIT_RELAXED;
    }
}

unsigned stored_width(const llvm::Type* type) {
    return llvm::alignTo(width_of(type), 8);
}

/// Of a load or a store, with what `--volatile` makes of those that x86 does whole.
template <class Access>
plait_order order_of_access(Frame& frame, const Access& access, unsigned width,
                            plait_order synchronising) {
    if (access.isAtomic() || !access.isVolatile() || width > address_width ||
        8 * access.getAlign().value() < width || frame.site().in_library) {
        return order_for(access.getOrdering());
    }
    frame.site().is_volatile = true;
    switch (frame.program().input().leniency.volatile_access) {
        case VolatileAccess::plain: return PLAIT_PLAIN;
        case VolatileAccess::relaxed: return PLAIT_RELAXED;
        case VolatileAccess::acquire_release: break;
    }
    return synchronising;
}

Value lower_load(Frame& frame, llvm::LoadInst& load) {
    Builder& builder = frame.builder();
    const unsigned width = stored_width(load.getType());
    const Value address = frame.operand(load, 0);
    frame.move_to_access(load, load.getType());
    const std::optional<Bits> mask = tag_of(load, Tag::mask);
    if (!mask) {
        return builder.load(address, width, order_of_access(frame, load, width, PLAIT_ACQUIRE));
    }
    if (load.isAtomic()) {
        return builder.call_native(
            "padded_load",
            {address, word(width / 8), word(order_for(load.getOrdering())), constant(width, *mask)},
            width);
    }
    return builder.emit({.op = Op::load_bits, .operands = {address, constant(width, *mask)}},
                        width);
}

void lower_store(Frame& frame, llvm::StoreInst& store) {
    Builder& builder = frame.builder();
    const llvm::Type* type = store.getValueOperand()->getType();
    const Value value = builder.resize(frame.operand(store, 0), stored_width(type));
    const Value address = frame.operand(store, 1);
    frame.move_to_access(store, type);
    if (const std::optional<Bits> mask = tag_of(store, Tag::mask)) {
        builder.emit(
            {.op = Op::store_bits, .operands = {address, value, constant(value.width, *mask)}});
    } else if (tag_of(store, Tag::vtable)) {
        // As in ThreadSanitizer, it is no write if it changes nothing: the most derived class may
        // stop its threads in its destructor.
        const Value old =
            builder.emit({.op = Op::load_bits, .operands = {address, word(0)}}, address_width);
        builder.choose(builder.binary(PLAIT_NE, old, value),
                       [&] { builder.store(address, value); });
    } else {
        builder.store(address, value, order_of_access(frame, store, value.width, PLAIT_RELEASE));
    }
}

Value lower_update(Frame& frame, llvm::AtomicRMWInst& update) {
    using Kind = llvm::AtomicRMWInst;
    static const std::map<Kind::BinOp, plait_update> kinds{
        {Kind::Xchg, PLAIT_EXCHANGE},   {Kind::Add, PLAIT_FETCH_ADD},
        {Kind::Sub, PLAIT_FETCH_SUB},   {Kind::And, PLAIT_FETCH_AND},
        {Kind::Or, PLAIT_FETCH_OR},     {Kind::Xor, PLAIT_FETCH_XOR},
        {Kind::Nand, PLAIT_FETCH_NAND}, {Kind::Min, PLAIT_FETCH_SMIN},
        {Kind::Max, PLAIT_FETCH_SMAX},  {Kind::UMin, PLAIT_FETCH_UMIN},
        {Kind::UMax, PLAIT_FETCH_UMAX}};
    static const std::map<Kind::BinOp, std::string> on_reals{{Kind::FAdd, "a0 + a1"},
                                                             {Kind::FSub, "a0 - a1"}};
    Builder& builder = frame.builder();
    const Value address = frame.operand(update, 0);
    const Value operand = frame.operand(update, 1);
    const plait_order order = order_for(update.getOrdering());
    const Kind::BinOp kind = update.getOperation();
    frame.move_to_access(update, update.getType());
    if (const std::optional<Bits> mask = tag_of(update, Tag::mask); mask && kind == Kind::Xchg) {
        return builder.call_native("padded_exchange",
                                   {address, word(operand.width / 8), word(order),
                                    constant(operand.width, *mask), operand},
                                   operand.width);
    }
    if (kinds.contains(kind)) {
        return builder.update(kinds.at(kind), address, operand, order);
    }
    if (!on_reals.contains(kind)) {
        throw NotModelled("this atomic update is not modelled; write it with compare_exchange");
    }
    const NativeType type = native_type(update.getType());
    return builder.update_by_retrying(address, operand.width, order, [&](Value old) {
        return builder.apply({type, {type, type}, on_reals.at(kind)}, {old, operand});
    });
}

Builder::Exchange lower_exchange(Frame& frame, llvm::AtomicCmpXchgInst& exchange) {
    Builder& builder = frame.builder();
    const Value address = frame.operand(exchange, 0);
    const Value expected = frame.operand(exchange, 1);
    const Value desired = frame.operand(exchange, 2);
    const plait_order order = order_for(exchange.getSuccessOrdering());
    const plait_order failure_order = order_for(exchange.getFailureOrdering());
    frame.move_to_access(exchange, exchange.getCompareOperand()->getType());
    const std::optional<Bits> mask = tag_of(exchange, Tag::mask);
    if (!mask) {
        return builder.compare_exchange(address, expected, desired, order, failure_order,
                                        exchange.isWeak());
    }
    const unsigned width = expected.width;
    const Value allowed =
        exchange.isWeak() ? builder.call_native("weak_may_succeed", {}, 1) : constant(1, 1);
    const Value found =
        builder.call_native("padded_compare_exchange",
                            {address, word(width / 8), word(order), constant(width, *mask),
                             expected, desired, word(failure_order), allowed},
                            width);
    return {builder.binary(PLAIT_AND, allowed, builder.binary(PLAIT_EQ, found, expected)), found};
}

/// If the type is not known, no bit has to be defined.
class WideOperands {
public:
    WideOperands(Frame& frame, llvm::CallBase& call, std::uint64_t size)
        : frame_(frame), call_(call) {
        for (std::uint64_t first = 0; first < size; first += WideAtomic::piece_bytes) {
            masks_.push_back(
                constant(8 * std::min(WideAtomic::piece_bytes, size - first),
                         value_mask(atomic_type(call), -8 * static_cast<std::int64_t>(first))));
        }
    }

    [[nodiscard]] const WideAtomic::Pieces& masks() const { return masks_; }

    WideAtomic::Pieces variables() {
        WideAtomic::Pieces pieces = masks_;
        for (Value& piece : pieces) {
            piece = frame_.builder().variable(piece.width);
        }
        return pieces;
    }

    WideAtomic::Pieces read(unsigned argument) {
        WideAtomic::Pieces pieces = masks_;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            pieces[i] = frame_.builder().emit(
                {.op = Op::load_bits, .operands = {at(argument, i), masks_[i]}}, masks_[i].width);
        }
        return pieces;
    }

    void write(unsigned argument, const WideAtomic::Pieces& pieces) {
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            frame_.builder().store(at(argument, i), frame_.builder().read(pieces[i]));
        }
    }

private:
    Value at(unsigned argument, std::size_t piece) {
        return frame_.builder().offset(frame_.operand(call_, argument),
                                       piece * WideAtomic::piece_bytes);
    }

    Frame& frame_;
    llvm::CallBase& call_;
    WideAtomic::Pieces masks_;
};

}  // namespace

void lower_access(Frame& frame, llvm::Instruction& access) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) {
        frame.define(access,
                     frame.builder().resize(lower_load(frame, *load), width_of(load->getType())));
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&access)) {
        lower_store(frame, *store);
    } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access)) {
        frame.define(access, lower_update(frame, *update));
    } else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access)) {
        const auto [succeeded, found] = lower_exchange(frame, *exchange);
        frame.define(access, Parts{found, succeeded});
    } else if (const auto& fence = llvm::cast<llvm::FenceInst>(access);
               fence.getSyncScopeID() != llvm::SyncScope::SingleThread) {
        frame.move_to_access(access, access.getType());
        frame.builder().fence(order_for(fence.getOrdering()));
    }
}

bool lower_wide_atomic(Frame& frame, llvm::CallBase& call, llvm::StringRef name) {
    if (name == "__atomic_is_lock_free") {
        frame.define(call,
                     is_lock_free(frame.builder(), frame.operand(call, 0), frame.operand(call, 1)));
        return true;
    }
    if (!name.consume_front("__atomic_") ||
        !llvm::is_contained({"load", "store", "exchange", "compare_exchange"}, name)) {
        return false;
    }
    const Value size = frame.operand(call, 0);
    const std::optional<FunctionId> take = frame.program().model("__plait_lock_wide_atomic");
    const std::optional<FunctionId> release = frame.program().model("__plait_unlock_wide_atomic");
    if (!size.is_constant() || size.bits > WideAtomic::most_bytes || !take || !release) {
        throw NotModelled(
            "only atomic objects of 1 to 4096 bytes are modelled; guard this one with a mutex");
    }
    Builder& builder = frame.builder();
    frame.move_to_access(call, call.getType());
    WideOperands operands(frame, call, size.bits);
    const WideAtomic::Pieces found = operands.variables();
    const WideAtomic::Pieces given = name == "load" ? found : operands.read(2);
    WideAtomic atomic(builder, {*take, *release}, frame.operand(call, 1), operands.masks());
    const auto ordered = [&](unsigned argument, OrderUse use,
                             const std::function<Value(plait_order)>& access) {
        return with_order(builder, frame.operand(call, argument), use, 1, access);
    };
    if (name == "compare_exchange") {
        const WideAtomic::Pieces desired = operands.read(3);
        const Value succeeded = ordered(4, OrderUse::other, [&](plait_order on_success) {
            return ordered(5, OrderUse::failure, [&](plait_order on_failure) {
                return atomic.compare_exchange(found, given, desired, on_success, on_failure,
                                               constant(1, 0));
            });
        });
        builder.choose(builder.invert(succeeded), [&] { operands.write(2, found); });
        frame.define(call, succeeded);
        return true;
    }
    const unsigned last = call.arg_size() - 1;
    const OrderUse write_use = name == "store" ? OrderUse::store : OrderUse::other;
    ordered(last, name == "load" ? OrderUse::load : write_use, [&](plait_order order) {
        if (name == "load") {
            atomic.load(found, order);
        } else if (name == "store") {
            atomic.store(given, order);
        } else {
            atomic.exchange(found, given, order);
        }
        return constant(1, 0);
    });
    if (name != "store") {
        operands.write(last - 1, found);
    }
    return true;
}

}  // namespace plait::frontend::cxx
