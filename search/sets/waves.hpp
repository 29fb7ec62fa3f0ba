#pragma once

#include <deque>
#include <vector>

#include "search/sets/set_stepper.hpp"

namespace plait::search {

using WaveId = std::uint32_t;

/// The tuples that have come to a memory since its last turn.
struct Wave {
    MemoryId memory = 0;
    SetId arrived = empty_set;
    /// With all that silent moves lead to.
    SetId closed = empty_set;
    /// The latest of those that `arrived` is the union of.
    std::uint32_t arrival = none;
};

struct Arrival {
    /// `none` for the start of the program.
    WaveId from = none;
    SetId tuples = empty_set;
    std::uint32_t earlier = none;
};

/// Gives memories their turns breadth-first, so that most have only one or two. Those with a
/// selected access come last, since the goals that grow the graph need none.
class Waves {
public:
    bool has_next() const { return !plain_.empty() || !selecting_.empty(); }
    bool is_down_to_selections() const { return plain_.empty(); }
    /// Its `closed` is yet to be found.
    const Wave& next() const { return pending_[(plain_.empty() ? selecting_ : plain_).front()]; }

    /// Ends the turn of `next()`. Returns `none` if the memory has had all those tuples before.
    WaveId finish(Diagrams& diagrams, SetId closed) {
        std::deque<MemoryId>& queue = plain_.empty() ? selecting_ : plain_;
        Wave wave = std::exchange(pending_[queue.front()], {});
        queue.pop_front();
        wave.closed = closed;
        const SetId all = diagrams.unite(visited_[wave.memory], closed);
        if (all == std::exchange(visited_[wave.memory], all)) {
            return none;
        }
        waves_.push_back(wave);
        return count(waves_) - 1;
    }

    void send(Diagrams& diagrams, WaveId from, const Image& image, bool has_selection) {
        if (image.memory >= pending_.size()) {
            pending_.resize(image.memory + 1);
            visited_.resize(image.memory + 1);
        }
        Wave& wave = pending_[image.memory];
        if (wave.arrived == empty_set) {
            (has_selection ? selecting_ : plain_).push_back(image.memory);
        }
        const SetId all = diagrams.unite(wave.arrived, image.tuples);
        if (all != wave.arrived) {
            arrivals_.push_back({from, image.tuples, wave.arrival});
            wave = {image.memory, all, empty_set, count(arrivals_) - 1};
        }
    }

    const Wave& operator[](WaveId id) const { return waves_[id]; }
    std::size_t size() const { return waves_.size(); }
    const Arrival& arrival(std::uint32_t index) const { return arrivals_[index]; }
    /// By memory.
    const std::vector<SetId>& visited() const { return visited_; }
    std::size_t bytes() const {
        return (pending_.capacity() + waves_.capacity()) * sizeof(Wave) +
               arrivals_.capacity() * sizeof(Arrival) + visited_.capacity() * sizeof(SetId);
    }

private:
    /// By memory.
    std::vector<Wave> pending_;
    std::vector<SetId> visited_;
    std::deque<MemoryId> plain_;
    std::deque<MemoryId> selecting_;
    std::vector<Wave> waves_;
    std::vector<Arrival> arrivals_;
};

}  // namespace plait::search
