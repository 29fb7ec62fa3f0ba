#pragma once

#include <cstdint>
#include <vector>

#include "frontend/site.hpp"

namespace plait::frontend {

enum class ProbeKind : std::uint8_t {
    function,
    statement,
    /// The two directions of a condition; the second probe follows the first.
    condition_holds,
    condition_fails,
};

/// A point of the user's code whose passes are counted for coverage. One that is in no printed code
/// can never be passed.
struct Probe {
    ProbeKind kind = ProbeKind::statement;
    Site site;
    /// False below a condition that makes no difference to the run, and so is never evaluated.
    bool counted = true;
};

/// Indexed by the number that instrumented code passes to `__plait_native_probe`.
using ProbeTable = std::vector<Probe>;

}  // namespace plait::frontend
