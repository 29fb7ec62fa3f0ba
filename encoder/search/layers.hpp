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
    std::uint32_t outcome : 17 = 0;
    std::uint32_t commits : 1 = 0;
    /// How many rolled laps have been run again since the way here last changed layers.
    std::uint32_t laps : 13 = 0;
    /// No thread moves, but the state is unfolded: `local` is the member that is swapped with the
    /// next, or `none` for the first link of the kind.
    std::uint32_t unfolds : 1 = 0;
};

/// The states to expand, in layers by the sum of their threads' ranks. No move leads to an
/// earlier layer, so a layer is of no use once it is done. What stays of a state is the move that
/// first led to it.
class Layers {
public:
    /// With `keeps_latest`, a state keeps the move from the highest layer instead. The way to it
    /// then leaves rolled loops as early as it can, when the laps that it skips matter least.
    explicit Layers(bool keeps_latest) : keeps_latest_(keeps_latest) {}

    /// Adds a state whose rank is `rise` above that of the one last taken, unless it is known.
    void add(std::uint64_t rise, Words words, const Link& link) {
        Layer& layer = rise == 0 ? current_ : layer_at(rank_ + rise);
        // Looking a state up mostly waits for memory, so the waits of a batch are overlapped.
        constexpr std::size_t batch_size = 16;
        batch_.push_back({&layer, link, layer.states.prepare(words), words.size()});
        batch_words_.insert(batch_words_.end(), words.begin(), words.end());
        if (batch_.size() == batch_size) {
            flush();
        }
    }

    /// The next state, which stays valid until the next call of any kind; empty after the last.
    Words take() {
        if (next_ == current_.links.size()) {
            flush();
        }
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

    /// Of the state last taken.
    std::uint64_t rank() const { return rank_; }
    /// States are numbered as they are taken.
    StateId taken() const { return static_cast<StateId>(trail_.size()); }
    const Link& link_to(StateId state) const { return trail_[state]; }
    std::size_t bytes() const { return pending_bytes_ + trail_.size() * sizeof(Link); }

private:
    struct Layer {
        WordSet states;
        std::vector<Link> links;
    };

    struct Arrival {
        Layer* layer;
        Link link;
        std::uint32_t hash;
        std::size_t size;
    };

    Layer& layer_at(std::uint64_t rank) {
        const auto [entry, fresh] = ahead_.try_emplace(rank);
        if (fresh && !spare_.empty()) {
            entry->second = std::move(spare_.back());
            spare_.pop_back();
        }
        return entry->second;
    }

    void flush() {
        const Word* next = batch_words_.data();
        for (const auto& [layer, link, hash, size] : batch_) {
            const Words words(std::exchange(next, next + size), size);
            const std::uint32_t id = layer->states.insert(words, hash);
            if (id == layer->links.size()) {
                layer->links.push_back(link);
                pending_bytes_ += cost_of(words);
            } else if (keeps_latest_ && layer != &current_) {
                layer->links[id] = link;
            }
        }
        batch_.clear();
        batch_words_.clear();
    }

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

    bool keeps_latest_;
    std::map<std::uint64_t, Layer> ahead_;
    std::vector<Layer> spare_;
    Layer current_;
    std::vector<Arrival> batch_;
    std::vector<Word> batch_words_;
    std::uint64_t rank_ = 0;
    std::uint32_t next_ = 0;
    std::deque<Link> trail_;
    std::size_t pending_bytes_ = 0;
    std::size_t taken_bytes_ = 0;
};

}  // namespace plait::encoder::search
