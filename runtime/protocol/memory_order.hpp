#pragma once

#include <cstdint>

#include "runtime/hooks.h"

namespace plait::runtime {

/// C11's orders, and `plain` for an access that is not atomic. Consume counts as acquire.
enum class MemoryOrder : std::uint8_t {
    plain = PLAIT_PLAIN,
    relaxed = PLAIT_RELAXED,
    acquire = PLAIT_ACQUIRE,
    release = PLAIT_RELEASE,
    acq_rel = PLAIT_ACQ_REL,
    seq_cst = PLAIT_SEQ_CST,
};

constexpr bool is_atomic(MemoryOrder order) {
    return order != MemoryOrder::plain;
}

constexpr bool is_acquire(MemoryOrder order) {
    switch (order) {
        case MemoryOrder::acquire:
        case MemoryOrder::acq_rel:
        case MemoryOrder::seq_cst: return true;
        case MemoryOrder::plain:
        case MemoryOrder::relaxed:
        case MemoryOrder::release: break;
    }
    return false;
}

constexpr bool is_release(MemoryOrder order) {
    switch (order) {
        case MemoryOrder::release:
        case MemoryOrder::acq_rel:
        case MemoryOrder::seq_cst: return true;
        case MemoryOrder::plain:
        case MemoryOrder::relaxed:
        case MemoryOrder::acquire: break;
    }
    return false;
}

}  // namespace plait::runtime
