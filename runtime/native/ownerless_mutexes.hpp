#pragma once

#include "runtime/native/events.hpp"
#include "runtime/native/value.hpp"

/// Mutexes for a check that ignores their misuse. As in glibc, anyone's unlock frees one. The
/// problem's own mutexes cannot express that, so each is a hidden cell that names its holder.
namespace plait::runtime::ownerless {

void lock(SiteId site, const Value& key);
Value try_lock(SiteId site, const Value& key);
/// Always a fence, since a hidden cell's store could otherwise overtake those of the section.
void unlock(SiteId site, const Value& key);
Value is_locked(SiteId site, const Value& key);
Value holds(SiteId site, const Value& key);

}  // namespace plait::runtime::ownerless
