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
};

}  // namespace plait::drivers
