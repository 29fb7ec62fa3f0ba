#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/linearizability/serial_histories.hpp"

namespace plait::linearizability {

/// The serial histories of a test's callers, as the smallest deterministic automaton. Its states
/// are the structure's abstract states: histories that no further call can tell apart are one.
///
/// A state is the offset of its row in `table`, and the entry at `column` in that row is the state
/// after that call. State 0 stands for no history, and leads to itself.
struct Specification {
    static constexpr std::size_t most_results = 255;

    Plan plan;
    /// All that any call returns. Results are numbered from 1, and 0 stands for any other.
    std::vector<std::int64_t> results;
    std::vector<std::uint32_t> table;
    std::uint32_t start = 0;
    unsigned longest_menu = 0;

    unsigned result_count() const { return static_cast<unsigned>(results.size()); }
    /// `choice` is an index into the caller's next menu.
    unsigned column(unsigned caller, unsigned choice, unsigned result) const {
        return (caller * longest_menu + choice) * (result_count() + 2) + result;
    }
    /// Nonzero there if the call may block.
    unsigned waiting_column(unsigned caller, unsigned choice) const {
        return column(caller, choice, result_count() + 1);
    }
    unsigned row_length() const { return column(plan.callers(), 0, 0); }
};

/// Sorted.
std::vector<std::int64_t> results_in(const SerialHistories& histories);

/// Nothing if the table would have more than `most_entries`. There must be at most `most_results`.
std::optional<Specification> specify(const Plan& plan, const SerialHistories& histories,
                                     std::size_t most_entries);

}  // namespace plait::linearizability
