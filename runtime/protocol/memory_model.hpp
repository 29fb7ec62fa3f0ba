#pragma once

#include <cstdint>

#include "runtime/protocol/event_kind.hpp"
#include "runtime/protocol/memory_order.hpp"

/// All that the stages know of the memory models. They ask these questions, and never which model
/// it is; so a new model does not compile until it has answered each.
namespace plait::runtime {

enum class MemoryModel : std::uint8_t { sc, tso, rc11 };

/// What an event has to do with its thread's store buffer.
enum class Buffering : std::uint8_t {
    /// It takes effect at once, whatever the buffer holds.
    direct,
    /// Its write enters the buffer, and a later commit takes it to memory.
    buffered,
    /// It waits until the buffer is empty, and then takes effect at once.
    drains,
};

/// What a model may go by in placing an event.
struct EventClass {
    EventKind kind;
    MemoryOrder order = MemoryOrder::plain;
    /// On a cell of the library's, which stands for a locked instruction unless it is `unfenced`.
    bool hidden = false;
    /// It stands for library code that has no fence on x86.
    bool unfenced = false;
    /// Of a hidden cell: it stands for an attempt that gives up on what a relaxed load finds.
    bool is_attempt = false;
};

Buffering buffering_of(MemoryModel model, const EventClass& event);

/// Whether any event is ever `buffered`.
bool has_store_buffers(MemoryModel model);

/// Whether an access may *lag*: read an old store, or put its own before the latest in the order
/// of coherence. docs/rc11.md has the rules.
bool keeps_old_stores(MemoryModel model);

/// Whether this one may.
bool may_lag(MemoryModel model, const EventClass& event);

/// Whether every step takes effect for all threads when it is taken. A bug under such a model needs
/// no comparison with SC.
bool is_interleaving(MemoryModel model);

/// Whether a thread sees its own writes, and all those that creation, joins, barriers and mutexes
/// order before it. Folding and `lb` rest on that.
bool synchronisation_publishes_writes(MemoryModel model);

}  // namespace plait::runtime
