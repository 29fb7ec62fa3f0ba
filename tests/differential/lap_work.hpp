#pragma once

#include "tests/differential/vocabulary.hpp"

namespace plait::differential {

/// What a waiting loop does beside waiting.
struct LapWork {
    Block before = {};
    /// In each lap, before the attempt. It may go on to the next lap.
    Block ahead = {};
    /// After each attempt that fails.
    Block between = {};
    Block after = {};
    /// For a thread that the loop waits for.
    Block elsewhere = {};
};

/// Some of what the features ask for, or nothing.
LapWork some_lap_work(Vocabulary& words);

/// Adds one to a count that only `reached` may test.
inline Statement count_up(Register counter) {
    return assign(counter, binary(Operator::tally, read(counter), constant(1)));
}

inline Expression reached(Register counter, Value limit) {
    return binary(Operator::reached, read(counter), constant(limit));
}

}  // namespace plait::differential
