#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/native/thread.hpp"

namespace plait::runtime {

/// What locations held before their latest stores, for the accesses that lag. Memory itself always
/// has the last store in the order of coherence. A run that is given no lag keeps nothing.
class OldStores {
public:
    using Name = std::pair<Space, Address>;

    /// What a location held from one store to the next.
    struct Version {
        Content content = {};
        /// The release sequences that the store belongs to.
        Snapshots synchronisation = {};
    };

    void steer(const RunRequest& request);
    bool is_keeping() const { return is_keeping_; }

    /// The lag that the schedule or a waypoint gives the current thread's next access that may
    /// lag. The run diverges if the location has not had so many stores.
    std::uint32_t take_lag(Name name, PointKey point, bool is_plain);
    /// For a lag that is not 0.
    const Version& version(Name name, std::uint32_t lag) const;

    /// Says in the record what it lags behind.
    void describe(Name name, std::uint32_t lag, EventRecord& record) const;
    /// With no lag, `kept` is the version that the store replaces. Otherwise it is its own.
    void add(Name name, std::uint32_t lag, TraceEvent store, const Version& kept);

private:
    struct Entry {
        TraceEvent store;
        Version before;
    };

    bool is_keeping_ = false;
    /// In the order of coherence.
    std::map<Name, std::vector<Entry>> stores_;
    /// By thread, and whether they are plain: how many accesses there were, and the saved lags.
    std::map<std::pair<ThreadId, bool>, std::uint64_t> accesses_;
    std::map<std::tuple<ThreadId, bool, std::uint64_t>, std::uint32_t> saved_;
};

}  // namespace plait::runtime
