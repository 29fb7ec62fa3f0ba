#pragma once

#include "search/machine.hpp"

namespace plait::search {

/// The machine's state; but if only the main thread is left, the data that it does not read from
/// there on is `forgotten`. Stale links and the like then do not multiply the state's images.
///
/// That is a guess, since the main thread may read other cells in another image. If it does, the
/// machine notices and the search proves nothing. Leaves the machine in another state.
State forget_unread(Machine& machine, Packer& packer, const Locals& locals, Pages& pages);

}  // namespace plait::search
