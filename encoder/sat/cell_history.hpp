#pragma once

#include <span>
#include <vector>

#include "encoder/sat/formula.hpp"

namespace plait::encoder {

/// Says what the accesses to one cell find in it. There are two encodings, chosen for each access:
/// pass_through.cpp where at most one other chain writes, and reads_from.cpp otherwise.
class CellHistory {
public:
    CellHistory(Formula& formula, CellId cell);

    void encode();
    /// What the cell holds after all writes. It is only constrained under `condition`.
    BitVector final_value(Literal condition);

private:
    using Writes = std::vector<CellAccess*>;

    void encode_before(CellAccess& access);
    /// What the cell holds just after a write's point, whether or not the write happens.
    BitVector after(CellAccess& write);
    void pass_through(CellAccess& access, CellAccess* own, std::span<CellAccess* const> others);
    /// `reader` is null for a read after all writes.
    void read_from(const CellAccess* reader, Literal condition, const BitVector& value,
                   const Writes& candidates);
    /// Under TSO, a load takes its thread's newest buffered store. Returns whether there is one.
    Literal forward(const CellAccess& load, const Writes& own);
    Literal before(const CellAccess& first, const CellAccess& second);

    Formula& formula_;
    CellState& cell_;
    /// The writes of each chain that has any, in order.
    std::vector<Writes> chains_;
    /// Accesses whose `before` has been made but not yet constrained.
    std::vector<CellAccess*> pending_;
};

}  // namespace plait::encoder
