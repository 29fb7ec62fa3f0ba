#pragma once

#include <optional>

#include "tests/differential/program.hpp"

namespace plait::differential::rc11 {

/// What a step does, given the value that it reads.
struct Reaction {
    Order order = Order::relaxed;
    /// Then it is a read-modify-write.
    std::optional<Value> written = {};
    Value result = 0;
    bool failed = false;
};

/// What a thread knows of its own part in the library's objects.
struct Caller {
    int thread = 0;
    int read_locks = 0;
    int barrier_arrivals = 0;
    bool is_at_barrier = false;
};

/// Each library object is one word. Taking it is an acquire, giving it back a release, and a try
/// that fails is a relaxed load. Gives nothing if the call would wait on this value, and throws a
/// Violation for misuse.
std::optional<Reaction> call_library(const Program& program, Action action, Value word,
                                     Caller& caller);

}  // namespace plait::differential::rc11
