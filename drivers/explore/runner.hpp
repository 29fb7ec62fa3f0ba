#pragma once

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

/// The time limit, the memory limit or a signal ended the work.
struct Interrupted {};

}  // namespace plait::drivers
