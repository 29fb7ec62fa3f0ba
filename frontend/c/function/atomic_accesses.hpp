#pragma once

#include <optional>

#include "frontend/c/function/accesses.hpp"
#include "frontend/c/function/current_function.hpp"

namespace plait::frontend {

/// The accesses that read an atomic object, which may be a struct with padding.
class AtomicAccesses {
public:
    AtomicAccesses(CurrentFunction& function, Accesses& accesses)
        : function_(function), accesses_(accesses) {}

    /// The width of an atomic access to `object`; refuses if it is too large.
    unsigned width_of(const Lvalue& object);
    Value load(const Lvalue& object, unsigned width, plait_order order);
    Value exchange(const Lvalue& object, Value bits, plait_order order);
    Builder::Exchange compare_exchange(const Lvalue& object, Value expected, Value desired,
                                       plait_order order, plait_order failure_order, bool weak);

private:
    /// The bits of an atomic object that must be initialised, unless that is all of them.
    std::optional<Value> partial_mask(const Lvalue& object, unsigned width);

    CurrentFunction& function_;
    Accesses& accesses_;
    const Layout& layout_ = function_.layout();
    Builder& builder_ = function_.builder();
};

}  // namespace plait::frontend
