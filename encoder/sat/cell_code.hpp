#pragma once

#include <span>
#include <vector>

#include "encoder/sat/blaster.hpp"

namespace plait::encoder {

/// Stores a cell in as few bits as tell apart the values seen in it. A bit that is the same in all
/// of them needs no variable, and bits that always agree, or always differ, share one. That covers
/// small numbers, negative ones, pointers and masks alike. A value that does not fit is a goal.
class CellCode {
public:
    /// With no samples every bit is kept.
    CellCode(unsigned width, std::span<const Bits> samples);

    std::size_t size() const { return kept_.size(); }
    BitVector compress(const BitVector& value) const;
    BitVector expand(const BitVector& code) const;

private:
    struct Column {
        /// Which bit of the code it follows, or `none` if it is constant.
        std::uint32_t source = none;
        bool inverted = false;
    };

    std::vector<Column> columns_;
    std::vector<unsigned> kept_;
};

}  // namespace plait::encoder
