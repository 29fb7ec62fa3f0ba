#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/protocol/schedule.hpp"

namespace plait::runtime {

/// Picks who goes next when nothing prescribes it.
class Chooser {
public:
    Chooser() = default;
    explicit Chooser(const RunRequest& request);

    void add(Actor actor);
    /// `actor` will never move again.
    void remove(Actor actor);
    void put_last(Actor actor);
    /// Empty if nobody can move.
    std::optional<Actor> pick(const std::function<bool(Actor)>& can_move);
    /// One of `count` alternatives.
    std::uint32_t choose(std::uint32_t count);

private:
    std::uint64_t random_below(std::uint64_t bound);
    std::size_t first_to_try();

    Policy policy_ = Policy::fair;
    /// In a trap another choice could only lead to a dead end, as a timed wait's does.
    bool keeps_to_first_choice_ = true;
    std::uint64_t seed_ = 0;
    std::uint64_t draws_ = 0;
    /// By falling priority, under that policy.
    std::vector<Actor> actors_;
    std::size_t latest_ = 0;
    /// The mean number of steps between switches, or between changes of priority.
    std::uint64_t patience_ = 1;
    /// For so many more steps, these move only if nobody else can. Threads that take turns evenly
    /// never meet the last laps of one loop with the first of another.
    std::uint64_t head_start_ = 0;
    std::vector<Actor> held_back_;
};

}  // namespace plait::runtime
