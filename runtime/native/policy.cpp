#include "runtime/native/policy.hpp"

#include <algorithm>

namespace plait::runtime {

Chooser::Chooser(const RunRequest& request)
    : policy_(request.policy),
      keeps_to_first_choice_(request.policy == Policy::fair ||
                             request.schedule.settings.is_trapped),
      seed_(request.seed) {
    if (policy_ == Policy::random) {
        patience_ = std::uint64_t{1} << random_below(4);
        head_start_ = random_below(2) * random_below(request.expected_steps / 2 + 1);
    } else if (policy_ == Policy::priority) {
        patience_ = 1 + request.expected_steps / (1 + random_below(5));
    }
}

void Chooser::add(Actor actor) {
    const std::size_t position =
        policy_ == Policy::priority ? random_below(actors_.size() + 1) : actors_.size();
    actors_.insert(actors_.begin() + static_cast<std::ptrdiff_t>(position), actor);
    constexpr std::size_t most_held_back = 8;
    if (head_start_ > 0 && held_back_.size() < most_held_back && actor.thread != 0 &&
        random_below(2) == 0) {
        held_back_.push_back(actor);
    }
}

void Chooser::remove(Actor actor) {
    std::erase(actors_, actor);
}

void Chooser::put_last(Actor actor) {
    const auto found = std::ranges::find(actors_, actor);
    if (policy_ == Policy::priority) {
        std::rotate(found, found + 1, actors_.end());
    } else {
        latest_ = static_cast<std::size_t>(found - actors_.begin()) + 1;
    }
}

std::size_t Chooser::first_to_try() {
    if (policy_ == Policy::priority) {
        if (latest_ < actors_.size() && random_below(patience_) == 0) {
            const auto demoted = actors_.begin() + static_cast<std::ptrdiff_t>(latest_);
            std::rotate(demoted, demoted + 1, actors_.end());
        }
        return 0;
    }
    const bool switches = policy_ == Policy::random && random_below(patience_) == 0;
    return switches ? random_below(actors_.size()) : latest_;
}

std::optional<Actor> Chooser::pick(const std::function<bool(Actor)>& can_move) {
    if (actors_.empty()) {
        return std::nullopt;
    }
    const std::size_t first = first_to_try();
    if (head_start_ > 0 && --head_start_ == 0) {
        held_back_.clear();
    }
    for (const bool is_held_back : {false, true}) {
        for (std::size_t tried = 0; tried < actors_.size(); ++tried) {
            const std::size_t position = (first + tried) % actors_.size();
            const Actor actor = actors_[position];
            if ((std::ranges::count(held_back_, actor) > 0) == is_held_back && can_move(actor)) {
                latest_ = position;
                return actor;
            }
        }
    }
    return std::nullopt;
}

std::uint32_t Chooser::choose(std::uint32_t count) {
    return keeps_to_first_choice_ ? 0 : static_cast<std::uint32_t>(random_below(count));
}

std::uint64_t Chooser::random_below(std::uint64_t bound) {
    // A hash of a counter: the same numbers on every platform, and nothing to seed in each fork.
    return static_cast<std::uint64_t>(Bits{mix(mix(seed_, ++draws_), 0)} * bound >> 64);
}

}  // namespace plait::runtime
