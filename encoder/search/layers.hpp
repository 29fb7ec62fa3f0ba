#pragma once

#include <deque>
#include <map>
#include <vector>

#include "encoder/search/state.hpp"

namespace plait::encoder::search {

using StateId = std::uint32_t;

/// A move, by numbers that mean the same whenever its state is loaded.
struct Link {
    /// `none` for the start of the program.
    StateId from = none;
    LocalId local = 0;
    std::uint32_t outcome : 31 = 0;
    std::uint32_t commits : 1 = 0;
};

/// The states to expand, in layers by the sum of their threads' ranks. A move always leads to a
/// later layer, so a layer is complete when its turn comes, and is of no use afterwards. What stays
/// of a state is the move that first led to it.
class Layers {
public:
    /// Adds a state whose rank is `rise` above that of the one last taken, unless it is known.
    void add(std::uint64_t rise, Words words, const Link& link) {
        const auto [entry, fresh] = ahead_.try_emplace(rank_ + rise);
        Layer& layer = entry->second;
        if (fresh && !spare_.empty()) {
            layer = std::move(spare_.back());
            spare_.pop_back();
        }
        if (layer.states.insert(words) == layer.links.size()) {
            layer.links.push_back(link);
            pending_bytes_ += cost_of(words);
        }
    }

    /// The next state, which stays valid until the next call; empty after the last.
    Words take() {
        if (next_ == current_.links.size()) {
            if (ahead_.empty()) {
                return {};
            }
            recycle();
            rank_ = ahead_.begin()->first;
            current_ = std::move(ahead_.begin()->second);
            ahead_.erase(ahead_.begin());
            next_ = 0;
        }
        trail_.push_back(current_.links[next_]);
        taken_bytes_ += cost_of(current_.states[next_]);
        return current_.states[next_++];
    }

    /// States are numbered as they are taken.
    StateId taken() const { return static_cast<StateId>(trail_.size()); }
    const Link& link_to(StateId state) const { return trail_[state]; }
    std::size_t bytes() const { return pending_bytes_ + trail_.size() * sizeof(Link); }

private:
    struct Layer {
        WordSet states;
        std::vector<Link> links;
    };

    /// With the room that growing vectors and the table leave empty.
    static std::size_t cost_of(Words words) { return 14 * words.size() + 64; }

    void recycle() {
        constexpr std::size_t most_spares = 8;
        constexpr std::size_t largest_spare = 1 << 20;
        pending_bytes_ -= std::exchange(taken_bytes_, 0);
        if (spare_.size() < most_spares && current_.states.bytes() < largest_spare) {
            current_.states.clear();
            current_.links.clear();
            spare_.push_back(std::move(current_));
        }
    }

    std::map<std::uint64_t, Layer> ahead_;
    std::vector<Layer> spare_;
    Layer current_;
    std::uint64_t rank_ = 0;
    std::uint32_t next_ = 0;
    std::deque<Link> trail_;
    std::size_t pending_bytes_ = 0;
    std::size_t taken_bytes_ = 0;
};

}  // namespace plait::encoder::search
