#pragma once

#include <cstdint>
#include <vector>

#include "tests/differential/program.hpp"

namespace plait::differential::rc11 {

inline constexpr int no_event = -1;
/// The thread of the initial stores.
inline constexpr int no_thread = -1;

enum class Kind : std::uint8_t {
    read,
    write,
    fence,
    free,
    boundary,  // a creation or join, or a thread's start or end
};

/// An element of a global or a heap block, or the word of a library object. 0 is none.
using Location = Value;

struct Event {
    Kind kind = Kind::boundary;
    int thread = no_thread;
    Order order = Order::plain;
    Location location = 0;
    Value value = 0;
    /// The store that a read takes, the creation of a start, or the end that a join waits for.
    int source = no_event;
    /// A write that is the second half of a read-modify-write, whose first is the event before.
    bool modifies = false;
    /// The read of an exchange or a try that failed.
    bool failed = false;
    /// It did so for no reason, which no run has to do.
    bool fails_weakly = false;
    /// On the word of a library object, which the program's fences know nothing of.
    bool of_library = false;
    /// The write by which an allocation begins a location.
    bool undefined = false;
    /// It races with nothing.
    bool tolerated = false;
};

struct Execution {
    /// Those of each thread are in program order.
    std::vector<Event> events;
    /// All writes. Those to each location are in coherence order.
    std::vector<int> writes;
};

/// In coherence order, or `no_event`.
inline int last_write(const Execution& execution, Location location) {
    int last = no_event;
    for (const int write : execution.writes) {
        last = execution.events[write].location == location ? write : last;
    }
    return last;
}

}  // namespace plait::differential::rc11
