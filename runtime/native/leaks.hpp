#pragma once

#include "runtime/native/memory.hpp"

/// The search for blocks that nothing points to at the end, which is an `audit` event. Each of
/// these does nothing unless leaks are looked for. encoder/problem/lower_audit.cpp must agree with
/// them.
namespace plait::runtime {

void note_allocated_block(Spot spot, Object& block);
void note_freed_block(Spot spot, const Value& address);
void note_new_thread(Spot spot);
/// After this the thread accesses no memory.
void note_ending_thread(Spot spot);
/// At an exit. There is no audit while another thread, whose registers may hold pointers, is left.
void look_for_leaks(SiteId site);

}  // namespace plait::runtime
