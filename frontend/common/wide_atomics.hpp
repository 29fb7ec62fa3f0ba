#pragma once

#include <cstdint>
#include <vector>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

/// As in libatomic: whether the object lies within one aligned word.
Value is_lock_free(Builder& builder, Value size, Value address);

/// An atomic object that is too wide for one access. An operation takes a lock, as in libatomic,
/// and accesses each piece atomically with the operation's own order. The lock orders nothing, so
/// happens-before is what it would be for a narrow object.
class WideAtomic {
public:
    static constexpr std::uint64_t piece_bytes = widest / 8;
    static constexpr std::uint64_t most_bytes = 4096;

    /// One for each `piece_bytes`, and one for the rest.
    using Pieces = std::vector<Value>;

    /// The library's functions that take and release the lock of an address.
    struct Lock {
        FunctionId take;
        FunctionId release;
    };

    /// `masks` has the bits that must be initialised. Accesses are reported at the builder's
    /// origin.
    WideAtomic(Builder& builder, Lock lock, Value address, Pieces masks);

    /// Each leaves what it read in `found`, which are variables.
    void load(const Pieces& found, plait_order order);
    void store(const Pieces& value, plait_order order);
    void exchange(const Pieces& found, const Pieces& value, plait_order order);
    Value compare_exchange(const Pieces& found, const Pieces& expected, const Pieces& desired,
                           plait_order order, plait_order failure_order, Value weak);

private:
    void call(FunctionId function);
    /// Moves the origin to a piece, and returns its address.
    Value visit(std::size_t piece);
    void load_pieces(const Pieces& found, plait_order order);
    void exchange_pieces(const Pieces& found, const Pieces& value, plait_order order);

    Builder& builder_;
    Lock lock_;
    Value address_;
    Pieces masks_;
    Origin origin_ = builder_.origin();
};

}  // namespace plait::frontend
