#pragma once

namespace plait::drivers {

/// The time limit, the memory limit or a signal ended the work.
struct Interrupted {};

}  // namespace plait::drivers
