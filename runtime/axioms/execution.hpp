#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "runtime/bits.hpp"
#include "runtime/protocol/memory_order.hpp"

/// Executions as RC11 sees them: events, the store that each reads, and the order of coherence.
namespace plait::runtime::axioms {

/// An event's place in its execution.
using Index = std::uint32_t;
inline constexpr Index nothing = ~Index{0};

enum class Kind : std::uint8_t {
    /// An access of the program's.
    access,
    /// One to a mutex or another cell of the library's. Fences do not synchronise through these.
    library,
    fence,
    /// What `gives` a key happens before all that later `takes` it, as in a thread's creation and
    /// start, its end and a join, or a barrier's round.
    gives,
    takes,
};

/// Names a location, or a meeting. The first part tells kinds of name apart.
using Key = std::pair<std::uint32_t, std::uint64_t>;

struct Event {
    ThreadId thread = 0;
    Kind kind = Kind::access;
    /// For an update that fails, the order of a failure.
    MemoryOrder order = MemoryOrder::plain;
    Key key = {};
    bool reads = false;
    bool writes = false;
    /// How many earlier stores to the location come after it in the order of coherence.
    std::uint32_t lag = 0;

    bool is_access() const { return kind == Kind::access || kind == Kind::library; }
};

/// In an order that has each thread's events in theirs, and each store before its readers.
using Execution = std::span<const Event>;

/// One fact about an execution, as part of a reason why it is forbidden.
struct Link {
    enum class Relation : std::uint8_t {
        /// `to` is an event, as it is; `from` is the same.
        occurs,
        reads_from,
        /// An access has a lower rank than a store; or a store has no higher rank than an access.
        misses,
        observes,
        /// `to` takes what `from` gave.
        meets,
    };

    Relation relation;
    Index from;
    Index to;
};

using Links = std::vector<Link>;

/// What the lags of an execution amount to.
class Coherence {
public:
    explicit Coherence(Execution execution);

    /// An access that lags behind more stores than there are, or `nothing`. The rest means
    /// something only then.
    Index overshoot() const { return overshoot_; }

    /// A small number for the location of an access, and `nothing` for other events.
    std::uint32_t location(Index event) const { return places_[event].location; }
    std::size_t location_count() const { return stores_.size(); }
    /// The store that the access read, or came straight after when it was made; `nothing` for the
    /// initial value.
    Index source(Index access) const { return places_[access].source; }
    /// How many stores come no later than its own, or than the one that it reads.
    std::uint32_t rank(Index access) const { return places_[access].rank; }
    /// The first store of a higher rank, or `nothing`.
    Index next_store(Index access) const { return store_at(access, rank(access) + 1); }
    /// The store of that rank to the location of the access, or `nothing`.
    Index store_at(Index access, std::uint32_t rank) const;
    /// The earliest store that any access lags behind, or `nothing`.
    Index first_missed() const { return first_missed_; }

    /// Adds why one access has a lower rank than another.
    void explain(Index lower, Index higher, Links& links) const;

private:
    struct Place {
        std::uint32_t location = nothing;
        Index source = nothing;
        std::uint32_t rank = 0;
    };

    std::vector<Place> places_;
    /// By location, in the order of coherence.
    std::vector<std::vector<Index>> stores_;
    Index overshoot_ = nothing;
    Index first_missed_ = nothing;
};

}  // namespace plait::runtime::axioms
