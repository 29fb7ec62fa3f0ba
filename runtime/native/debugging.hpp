#pragma once

#include "runtime/protocol/trace.hpp"

/// What a run under a debugger adds; see `stop_variable` in channel.hpp.
namespace plait::runtime {

inline bool debugging = false;

/// `stop` is the value of `stop_variable`.
void begin_debugging(const char* stop);

/// Makes an object's address a native pointer, to a copy of its bytes that starts as zeros.
void map_at_own_address(const ObjectRecord& object);

/// Calls `__plait_stop` if this is the place to stop at, and the thread is on its own stack.
void offer_stop(const Remark& remark);

}  // namespace plait::runtime
