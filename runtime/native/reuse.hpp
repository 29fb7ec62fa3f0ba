#pragma once

#include <functional>

#include "runtime/native/memory.hpp"

/// Under --reuse-addresses, `free` guesses whether its block will be given out again. If not, the
/// block ends as usual. If so, it stays alive in a pool of hidden cells, from which any allocation
/// of its size may take it. These are ordinary steps, so the provers need to know nothing of this.
///
/// No goal asks for a use of a pooled block. The same schedule with the other guess has that goal.
namespace plait::runtime {

/// `checked` returns the block at `address`, or fails the thread.
void put_in_pool(SiteId site, Address address, const std::function<Object&()>& checked);
/// The address of any pooled block that suits, or 0.
Value take_from_pool(SiteId site, std::uint64_t size, std::uint64_t alignment);
/// Makes a block that was taken from the pool as good as new.
Object& reuse(SiteId site, Address address, bool zeroed);

}  // namespace plait::runtime
