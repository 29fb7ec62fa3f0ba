#include "runtime/protocol/memory_model.hpp"

namespace plait::runtime {

namespace {

constexpr Buffering drains_unless(bool exempt, Buffering otherwise) {
    return exempt ? otherwise : Buffering::drains;
}

/// By the usual mapping of C11 to x86, in which a `seq_cst` store is an exchange.
Buffering buffering_under_tso(const EventClass& event) {
    if (event.hidden) {
        return drains_unless(event.unfenced, Buffering::direct);
    }
    const bool is_weak = event.order != MemoryOrder::seq_cst;
    switch (event.kind) {
        case EventKind::store: return drains_unless(is_weak, Buffering::buffered);
        case EventKind::fence: return drains_unless(is_weak, Buffering::direct);
        case EventKind::unlock: return drains_unless(event.unfenced, Buffering::buffered);
        case EventKind::is_locked: return drains_unless(event.unfenced, Buffering::direct);
        case EventKind::start:
        case EventKind::end:
        case EventKind::create:
        case EventKind::join:
        case EventKind::update:
        case EventKind::pages:
        case EventKind::lock:
        case EventKind::try_lock:
        case EventKind::barrier_arrive:
        case EventKind::barrier_leave: return Buffering::drains;
        case EventKind::load:
        case EventKind::commit:
        case EventKind::free:
        case EventKind::holds:
        case EventKind::allocate:
        case EventKind::choice:
        case EventKind::input:
        case EventKind::audit:
        case EventKind::apply:
        case EventKind::branch:
        case EventKind::split:
        case EventKind::merge:
        case EventKind::header:
        case EventKind::latch:
        case EventKind::exit:
        case EventKind::assumption_failed:
        case EventKind::cut: break;
    }
    return Buffering::direct;
}

}  // namespace

Buffering buffering_of(MemoryModel model, const EventClass& event) {
    switch (model) {
        case MemoryModel::tso: return buffering_under_tso(event);
        case MemoryModel::sc:
        case MemoryModel::rc11: break;
    }
    return Buffering::direct;
}

bool has_store_buffers(MemoryModel model) {
    switch (model) {
        case MemoryModel::tso: return true;
        case MemoryModel::sc:
        case MemoryModel::rc11: break;
    }
    return false;
}

bool keeps_old_stores(MemoryModel model) {
    switch (model) {
        case MemoryModel::rc11: return true;
        case MemoryModel::sc:
        case MemoryModel::tso: break;
    }
    return false;
}

bool may_lag(MemoryModel model, const EventClass& event) {
    const EventKind kind = event.kind;
    const bool accesses =
        kind == EventKind::load || kind == EventKind::store || kind == EventKind::update;
    return keeps_old_stores(model) &&
           (kind == EventKind::try_lock || (accesses && (!event.hidden || event.is_attempt)));
}

bool is_interleaving(MemoryModel model) {
    switch (model) {
        case MemoryModel::sc: return true;
        case MemoryModel::tso:
        case MemoryModel::rc11: break;
    }
    return false;
}

bool synchronisation_publishes_writes(MemoryModel model) {
    switch (model) {
        case MemoryModel::sc:
        case MemoryModel::tso:
        case MemoryModel::rc11: return true;
    }
    return false;
}

}  // namespace plait::runtime
