#include "runtime/native/old_stores.hpp"

#include <algorithm>

#include "runtime/native/ending.hpp"
#include "runtime/native/machine.hpp"

namespace plait::runtime {

void OldStores::steer(const RunRequest& request) {
    for (const Lag& lag : request.schedule.lags) {
        saved_[{lag.thread, lag.is_plain, lag.access}] = lag.stores;
    }
    is_keeping_ = !saved_.empty() || std::ranges::any_of(request.waypoints, &Waypoint::lag);
}

std::uint32_t OldStores::take_lag(Name name, PointKey point, bool is_plain) {
    Thread& thread = current_thread();
    const std::uint64_t access = accesses_[{thread.id, is_plain}]++;
    const auto saved = saved_.find({thread.id, is_plain, access});
    const Waypoint* waypoint = machine->scheduler.guide().next_at({thread.id, false}, point);
    const std::uint32_t lag = saved != saved_.end() ? saved->second
                              : waypoint != nullptr ? waypoint->lag
                                                    : 0;
    if (lag == 0) {
        return 0;
    }
    if (lag > stores_[name].size()) {
        diverge(thread, "the old store that an access should act on has not been made");
    }
    machine->recorder.append(machine->recorder.area().lags, {thread.id, is_plain, access, lag});
    return lag;
}

const OldStores::Version& OldStores::version(Name name, std::uint32_t lag) const {
    return (stores_.at(name).end() - lag)->before;
}

void OldStores::describe(Name name, std::uint32_t lag, EventRecord& record) const {
    if (lag != 0) {
        const std::vector<Entry>& entries = stores_.at(name);
        const auto missed = entries.end() - lag;
        record.lag = lag;
        record.source = missed != entries.begin() ? missed[-1].store : no_event;
        record.missed = missed->store;
    }
}

void OldStores::add(Name name, std::uint32_t lag, TraceEvent store, const Version& kept) {
    std::vector<Entry>& entries = stores_[name];
    const auto next = entries.end() - lag;
    entries.insert(next, {store, lag != 0 ? std::exchange(next->before, kept) : kept});
}

}  // namespace plait::runtime
