#include "runtime/races/lockset_log.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace plait::runtime {

LocksetLog::Member LocksetLog::new_thread() {
    members_.emplace_back().is_thread = true;
    return static_cast<Member>(members_.size() - 1);
}

LocksetLog::Member LocksetLog::new_object(Member source) {
    if (source == nobody) {
        return nobody;
    }
    if (retired_.empty()) {
        retired_.push_back(static_cast<Member>(members_.size()));
        members_.emplace_back();
    }
    const Member object = retired_.back();
    retired_.pop_back();
    append({.source = source, .target = object, .resets = true});
    members_[object].born = now();
    return object;
}

void LocksetLog::retire(Member object) {
    if (object != nobody) {
        retired_.push_back(object);
    }
}

void LocksetLog::pass(Member source, Member target) {
    const Summary& from = members_[source];
    const Link last = members_[target].last_in;
    // Polling an object that has not changed tells the target nothing new.
    const bool repeats = last.peer == source && !from.is_thread && from.last_in.time < last.time;
    if (source != nobody && !repeats) {
        append({.source = source, .target = target, .resets = false});
    }
}

void LocksetLog::append(Entry entry) {
    if (now() == std::numeric_limits<Time>::max()) {
        throw std::length_error("too much synchronisation in one run");
    }
    Summary& source = members_[entry.source];
    if (source.last_out.peer == nobody) {
        // Until now, the thread's locksets held the thread alone.
        source.evaluated = now();
    }
    log_.push_back(entry);
    source.last_out = {.peer = entry.target, .time = now()};
    members_[entry.target].last_in = {.peer = entry.source, .time = now()};
}

bool LocksetLog::holds(Member owner, Time time, Member thread) {
    if (owner == thread) {
        return true;
    }
    const Link release = members_[owner].last_out;
    if (release.time <= time) {
        return false;
    }
    // A join, or one lock around both accesses, needs no table.
    const Link acquire = members_[thread].last_in;
    const bool same_lock = acquire.peer == release.peer && release.time < acquire.time &&
                           members_[release.peer].born <= release.time;
    return release.peer == thread || same_lock || evaluate(owner, time, thread);
}

bool LocksetLog::evaluate(Member owner, Time time, Member thread) {
    std::vector<Time>& held_before = members_[owner].held_before;
    held_before.resize(members_.size());
    Time next = members_[owner].evaluated;
    // Later entries cannot add the thread.
    const Time end = members_[thread].last_in.time;
    while (next < end && held_before[thread] <= time) {
        const Entry entry = log_[next++];
        const Time passed = entry.source == owner ? next : held_before[entry.source];
        Time& target = held_before[entry.target];
        target = entry.resets ? passed : std::max(target, passed);
    }
    members_[owner].evaluated = next;
    return held_before[thread] > time;
}

}  // namespace plait::runtime
