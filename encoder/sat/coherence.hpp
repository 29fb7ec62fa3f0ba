#pragma once

#include <map>
#include <span>
#include <vector>

#include "encoder/prover.hpp"
#include "encoder/sat/formula.hpp"

namespace plait::encoder {

/// Says which store each access to a weak location reads, and in which order its stores are. The
/// formula's own order is then only that in which a run takes the steps.
class CoherenceOrder {
public:
    explicit CoherenceOrder(Formula& formula);

    /// What the last store leaves in a cell of a weak location, if `condition` holds.
    BitVector final_value(CellId cell, Literal condition);

    /// Adds the clauses for new literals, before a solve.
    void constrain() { order_.constrain(); }
    /// After one: false if the stores of each location are in an order.
    bool forbid_cycles() { return order_.forbid_cycles(order_.precedence()); }
    /// Says how the model's moves lag, and whether they write.
    void describe(std::span<Move> moves);

    Literal writes(StepRef at);
    Literal reads_from(std::uint32_t location, StepRef store, StepRef reader) const;
    Literal precedes(std::uint32_t location, StepRef first, StepRef second);
    /// That the reader's source precedes the store.
    Literal misses(std::uint32_t location, StepRef reader, StepRef store);

private:
    struct Member {
        StepRef step;
        /// It may act on an old store; or it is a store after which none does on an older one.
        bool lags = false;
        bool overwrites = false;
        Literal writes = never;
        /// Its place in the order of coherence, if it may write.
        Point place = 0;
        /// By cell: what it finds, and what its store holds.
        std::map<CellId, BitVector> before = {};
        std::map<CellId, BitVector> after = {};
        /// By store, null for the initial value.
        std::map<const Member*, Literal> sources = {};
        std::map<const Member*, Literal> missed = {};
    };

    struct Location {
        std::vector<CellId> cells;
        std::map<StepRef, Member> members;
        std::vector<const Member*> stores;
    };

    void add_members(StepRef at, const Step& step);
    void add_values(Location& location);
    void add_stores(Location& location);
    void order_stores(const Location& location);
    void add_sources(const Location& location, Member& reader, bool is_load);
    void exclude_newer(const Location& location, const Member& reader, bool is_load,
                       const Member* source);
    Literal precedes(const Member* first, const Member* second);

    Formula& formula_;
    solver::Order order_;
    std::vector<Location> locations_;
};

}  // namespace plait::encoder
