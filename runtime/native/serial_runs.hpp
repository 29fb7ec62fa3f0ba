#pragma once

#include <cstdint>

#include "runtime/linearizability/serial_histories.hpp"
#include "runtime/native/test_description.hpp"

/// The first half of a test of linearizability, as in Line-Up (Burckhardt, Dern, Musuvathi and Tan,
/// PLDI 2010): each sequence of calls is run in one thread, on a new structure or model.
///
/// Children of the set-up do that, so it leaves no trace, and a call that blocks ends only a child.
namespace plait::runtime {

/// Ends the run with a violation if a sequence has one, or with a refusal.
linearizability::SerialHistories run_serially(SiteId site, const TestDescription& test,
                                              const linearizability::Plan& plan);

/// While this holds nothing can be traced, and hooks call the functions below instead.
bool is_running_serially();
/// Each alternative gets a run, but only one thing in a call happens for no reason.
std::uint32_t choose_serially(SiteId site, Bits alternatives, bool is_spurious);
/// The thread goes round a loop for ever.
[[noreturn]] void wait_serially(SiteId site);
[[noreturn]] void refuse_to_trace(SiteId site);

}  // namespace plait::runtime
