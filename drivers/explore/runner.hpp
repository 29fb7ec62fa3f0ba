#pragma once

#include "drivers/system/interrupted.hpp"
#include "runtime/protocol/schedule.hpp"
#include "runtime/protocol/trace.hpp"

namespace plait::drivers {

/// Runs the checked program.
class Runner {
public:
    virtual ~Runner() = default;

    /// The trace is valid until the next call. Throws `Interrupted` if the check must stop.
    virtual runtime::Trace run(const runtime::RunRequest& request) = 0;

    /// For a series of random runs, of which any is as good as another. Its requests may differ
    /// from the last of `run` only in how they steer, and in the placements and threads that traces
    /// have added. The trace may be that of another seed or of an earlier request, with the same
    /// tables.
    virtual runtime::Trace run_in_series(const runtime::RunRequest& request) {
        return run(request);
    }
    /// Must come before the next `run`.
    virtual void end_series() {}
};

}  // namespace plait::drivers
