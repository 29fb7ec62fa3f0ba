// A knob is a place in the source that decides a memory order, or where a fence could go. A tunable
// program reads each knob's order when it starts, so one build serves for many experiments.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "frontend/site.hpp"
#include "runtime/protocol/memory_order.hpp"

namespace plait::frontend {

/// Holds a digit for each knob: the number of its `runtime::MemoryOrder`.
inline constexpr std::string_view tuning_variable = "PLAIT_TUNING";

enum class OrderRole : std::uint8_t { load, store, update, failure, fence };

/// Replaces some bytes of a file by `lead`, perhaps the name of an order, and `tail`.
struct Splice {
    enum class Name : std::uint8_t { none, lower_case, upper_case };

    std::size_t offset = 0;
    std::size_t length = 0;
    std::string lead = {};
    Name name = Name::none;
    std::string tail = {};
    /// Among insertions at one offset, the lowest goes first.
    int rank = 0;

    bool operator==(const Splice&) const = default;
};

/// How to write another order into the source.
struct Rewrite {
    /// Canonical.
    std::string path = {};
    unsigned line = 0;
    unsigned column = 0;
    std::vector<Splice> splices = {};
    /// Takes a fence away altogether.
    std::optional<Splice> removal = {};
    /// The source leaves the order out, so one of a compare-and-swap cannot be written alone.
    bool is_implicit = false;
    /// Why there is no way, if so.
    std::string obstacle = {};
};

/// An operation that gets its order from a knob.
struct KnobUse {
    /// Its text names the operation, as in "the load of x".
    Site site;
    OrderRole role = OrderRole::update;
    /// Of a call that passes the order on: which argument, counted from the last, which is 1.
    unsigned argument = 0;
    /// It is in the function that such a call leads to, and needs no tuning of its own.
    bool is_indirect = false;
    /// It is a fence that does not run as the source stands: `site` is the statement after it.
    bool is_vacant = false;
    /// It is a compare-and-swap with one order, of which a failure keeps all but the release.
    bool decides_failure = false;
    /// A run has reached it if it has passed one of these.
    std::vector<unsigned> probes = {};
};

using SourcePosition = std::tuple<std::string, unsigned, unsigned>;

inline SourcePosition position_of(const Site& site) {
    return {site.file, site.line, site.column};
}

struct Knob {
    /// As the source has it; relaxed where there is no fence yet.
    runtime::MemoryOrder order = runtime::MemoryOrder::relaxed;
    bool adds_fence = false;
    Rewrite rewrite;
    /// Several if it is in a macro, or in a header that several files include.
    std::vector<KnobUse> uses;
    /// Of a failure order: the knobs that decide the same operations' success.
    std::set<std::size_t> successes = {};
};

struct Knobs {
    std::vector<Knob> all;
    /// The operations whose order is a parameter of their function.
    std::vector<KnobUse> forwarding;
    /// The user's other sites. The probe of one counts only what it does atomically.
    std::vector<KnobUse> others;
};

}  // namespace plait::frontend
