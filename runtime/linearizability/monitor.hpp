#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/linearizability/specification.hpp"

namespace plait::linearizability {

/// What a monitor says of the history so far. The library's linearizable.c has the same numbers.
enum class Judgement : std::uint8_t {
    not_linearizable,
    open,
    /// All calls have returned.
    finished,
    /// Each caller that is not done is in a call, and all those may block for good.
    may_wait,
};

/// A deterministic automaton that reads the beginnings and returns of calls in the order of time.
///
/// Its state is the set of linearizations that are still possible, each reduced to what the future
/// can tell of it: the specification's state, and the results that pending calls have been given
/// (Wing and Gong, JPDC 1993; Lowe, CCPE 2017). So it forgets the history, and a search that merges
/// equal states merges those that different calls have led to.
///
/// As in a specification, a state is the offset of its row, and state 0 has no linearization.
struct Monitor {
    static constexpr unsigned judgement_column = 0;

    std::vector<std::uint32_t> table;
    std::uint32_t start = 0;
    unsigned columns_each = 0;

    /// `event` is the choice of a call that begins, or the number of the result of one that
    /// returns.
    unsigned column(unsigned caller, unsigned event) const {
        return 1 + caller * columns_each + event;
    }
};

/// Nothing if the table would have more than `most_entries`.
std::optional<Monitor> build_monitor(const Specification& specification, std::size_t most_entries);

}  // namespace plait::linearizability
