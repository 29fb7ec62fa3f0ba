#pragma once

#include "search/states/layers.hpp"
#include "search/team/team.hpp"

namespace plait::search {

/// How states are divided. Each job of each process has one shard.
struct Sharding {
    std::uint32_t jobs = 1;
    ProcessId processes = 1;
    ProcessId self = leader;

    std::uint32_t size() const { return jobs * processes; }
    std::uint32_t shard_of(ProcessId process, std::uint32_t job) const {
        return process * jobs + job;
    }
    bool is_own(std::uint32_t shard) const { return shard - self * jobs < jobs; }
    /// The high bits choose the shard, and the low ones the bucket.
    std::uint32_t shard_for(std::uint32_t hash) const {
        return static_cast<std::uint32_t>(Word{hash} * size() >> 32);
    }

    /// A shard numbers its states as it takes them.
    StateId id_of(std::uint32_t job, std::uint32_t number) const {
        return StateId{number} * size() + shard_of(self, job);
    }
    std::uint32_t number_of(StateId state) const {
        return static_cast<std::uint32_t>(state / size());
    }
    std::uint32_t job_of(StateId state) const { return state % jobs; }
    ProcessId process_of(StateId state) const { return state % size() / jobs; }
};

}  // namespace plait::search
