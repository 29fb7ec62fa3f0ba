#pragma once

#include <cstdint>
#include <optional>

#include "drivers/system/watchdog.hpp"

namespace plait::search {
class Team;
}  // namespace plait::search

namespace plait::drivers {

/// The ranks that a launcher has started with one command line. Rank 0 does all that `plait` does.
class Cluster {
public:
    virtual ~Cluster() = default;

    /// Meets the other ranks, and sets the watchdog's limit on memory. It returns only in rank 0:
    /// the others help until they are dismissed, and exit. Refuses ranks that run another build.
    virtual void join(Watchdog& watchdog, std::optional<std::uint64_t> megabytes) = 0;
    /// Null if there is no other rank.
    virtual search::Team* team() = 0;
    /// The limit of the rank that has the least.
    virtual std::uint64_t least_megabytes() const = 0;
    /// Lets the other ranks exit. Throws Interrupted unless all of them have lasted until now.
    virtual void dismiss() = 0;
    /// After the report: ends those that could not be dismissed.
    virtual void finish(int status) = 0;
};

}  // namespace plait::drivers
