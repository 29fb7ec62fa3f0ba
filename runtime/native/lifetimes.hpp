#pragma once

#include "runtime/native/events.hpp"

/// Where objects begin and end.
namespace plait::runtime {

void create_globals();
/// An object of the current thread's, named by the execution point that makes it.
Object& make_owned(ObjectKind kind, SiteId site, std::uint64_t size, std::uint64_t alignment,
                   bool zeroed);
void free_object(Spot spot, const Value& address, Object& object);
/// The locals and thread-locals that the thread still has.
void end_objects_of(Thread& thread);
/// A string literal of a library model.
std::string_view constant_text(plait_value address);

}  // namespace plait::runtime
