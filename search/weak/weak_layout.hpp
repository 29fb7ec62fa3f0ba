#pragma once

#include <vector>

#include "search/types.hpp"

namespace plait::search {

struct Program;
class Sharing;

/// Where things lie in a history, which is made of *views*: sets of old stores.
///
/// *Knowledge* is what happens-before passes on. Its first view has the stores that an earlier
/// access has shown to be out of date. All else is for the axiom on `seq_cst` events, and is made
/// of *pasts*. A past stands for a set of such events, with all that come before them in that
/// axiom's order. Its first view has the stores that no later `seq_cst` access may act on, and its
/// last those that no access may after a later `seq_cst` fence. See rules.cpp.
struct WeakLayout {
    struct Location {
        /// What each of its stores has a value for.
        std::vector<SharedVariable> variables = {};
        /// The one among them that carries happens-before for races, or `none`.
        SharedVariable carrier = none;
        bool is_library = true;
        bool may_lag = false;
        /// Only `seq_cst` accesses lag here.
        bool lags_in_order = true;
        /// The order of its stores can matter even if nobody reads them.
        bool orders_events = false;
        bool is_written_in_cycle = false;
        /// If `seq_cst` accesses to it mix with others: where in knowledge their past is.
        std::uint32_t own_past = none;
    };

    WeakLayout() = default;
    WeakLayout(const Program& program, const Sharing& sharing);

    bool has_sc() const { return has_sc_accesses || has_sc_fences; }

    /// The problem's, and then those for joins.
    std::vector<Location> locations;
    bool has_fences = false;
    bool has_sc_accesses = false;
    bool has_sc_fences = false;
    /// In views. The two of a past are one unless there are both kinds of `seq_cst` event.
    std::uint32_t past_size = 0;

    // Knowledge. The pasts come last.
    static constexpr std::uint32_t seen = 0;
    /// The stores that an earlier store has overwritten.
    static constexpr std::uint32_t overwritten = 1;
    /// The `seq_cst` fences.
    std::uint32_t fences = 1;
    /// What comes before a fence from here on.
    std::uint32_t before_fence = 1;
    /// The events whose threads had gone on to another location.
    std::uint32_t parted = 1;
    std::uint32_t knowledge_size = 1;

    // A store has the knowledge that acquiring it gives, and then these.
    /// Itself, if it is `seq_cst`.
    std::uint32_t itself = 1;
    /// What comes before a later store, and the fences among that; and the fences before a reader.
    std::uint32_t before_store = 1;
    std::uint32_t fences_before_store = 1;
    std::uint32_t fences_before_load = 1;
    std::uint32_t store_size = 1;

    // A thread has its knowledge, and then these.
    /// If there are fences: what the next one acquires, and what the latest released.
    std::uint32_t collected = 0;
    std::uint32_t released = 0;
    /// What comes before its next `seq_cst` access, if that is to the same location as its latest.
    std::uint32_t before_access = 1;
    std::uint32_t thread_size = 1;

private:
    void survey(const Program& program);
    void place_views();
};

}  // namespace plait::search
