#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "search/states/state.hpp"

namespace plait::search {

using StateId = std::uint64_t;
inline constexpr unsigned state_id_bits = 43;
inline constexpr StateId no_state = (StateId{1} << state_id_bits) - 1;

/// A move, by numbers that mean the same whenever its state is loaded.
struct Link {
    /// `no_state` for the start of the program.
    StateId from : state_id_bits = no_state;
    Word outcome : 17 = 0;
    Word commits : 1 = 0;

    /// No thread moves, but the state is unfolded: `local` is the member that is swapped with the
    /// next, or `none` for the first link of the kind.
    Word unfolds : 1 = 0;
    /// As in its transition.
    Word guesses : 1 = 0;
    /// No run need take its outcome.
    Word is_unfair : 1 = 0;
    /// As the process that has `from` numbers it.
    LocalId local = 0;
    /// How many laps have been run again since the way here last changed layers.
    std::uint32_t laps = 0;
};

/// States on their way from one thread of the search to one shard.
struct alignas(64) Arrivals {
    struct Head {
        std::uint64_t rank;
        Link link;
        std::uint32_t hash;
        /// Of the state, and of the clocks after it.
        std::uint32_t size;
        std::uint32_t clock_size;
        bool stays_in_layer;
    };

    std::vector<Head> heads;
    std::vector<Word> words;
};

inline constexpr std::uint64_t no_rank = ~std::uint64_t{0};
/// What selecting an access adds to a state's rank.
inline constexpr std::uint64_t selecting_rank = std::uint64_t{1} << 48;

/// A shard of the states to expand, in layers by the sum of their threads' ranks. No move leads to
/// an earlier layer, so a layer is of no use once it is done. What stays of a state is the move
/// that first led to it.
class alignas(64) Layers {
public:
    /// With `keeps_latest`, a state keeps the move from the highest layer instead. The way to it
    /// then leaves rolled loops as early as it can, when the laps that it skips matter least.
    Layers(bool keeps_latest, bool keeps_moves)
        : keeps_latest_(keeps_latest), keeps_moves_(keeps_moves) {}

    struct Taken {
        Words state;
        Words clocks;
        std::uint64_t rank = 0;
        /// In its layer.
        std::uint32_t index = 0;
    };

    /// A move within a layer, to the state with this index.
    struct InnerMove {
        StateId from;
        std::uint32_t to;
        /// Names the transition among those of its state.
        std::uint32_t mover : 31;
        std::uint32_t guesses : 1;
    };

    /// Adds the states that are not known, and empties `arrivals`. A state whose clocks grow after
    /// it has been taken is taken again.
    void add(Arrivals& arrivals);
    /// Of the lowest layer that has a state to take, or `no_rank`.
    std::uint64_t next_rank() const;
    /// Drops the layers below `rank`, to which no state can come any more, and opens that one and
    /// up to `more` after it.
    void advance_to(std::uint64_t rank, unsigned more);

    /// The next state of an open layer. It stays valid until `add`, and is empty if there is none.
    Taken take();

    /// States are numbered as they are taken.
    std::uint32_t taken() const { return static_cast<std::uint32_t>(trail_.size()); }
    const Link& link_to(std::uint32_t state) const { return trail_[state]; }
    /// With `keeps_moves`: those that have stayed in the lowest open layer. The caller clears them.
    std::vector<InnerMove>& inner_moves() { return inner_moves_; }
    std::size_t bytes() const {
        return pending_bytes_ + trail_.size() * sizeof(Link) +
               inner_moves_.capacity() * sizeof(InnerMove);
    }

private:
    struct Layer {
        WordSet states;
        std::vector<Link> links;
        /// The states of a layer all have clocks, or none has.
        std::vector<Word> clocks = {};
        std::vector<std::size_t> clock_ends = {0};
        std::uint32_t taken = 0;
        std::set<std::uint32_t> to_retake = {};
        std::size_t bytes = 0;

        bool is_done() const { return taken == links.size() && to_retake.empty(); }
        std::span<Word> clocks_of(std::uint32_t id);
        void join_clocks(std::uint32_t id, Words more);
    };

    /// With the room that growing vectors and the table leave empty.
    static std::size_t cost_of(const Arrivals::Head& head) {
        return 14 * std::size_t{head.size + head.clock_size} + 64;
    }

    Layer& layer_at(std::uint64_t rank);

    bool keeps_latest_;
    bool keeps_moves_;
    std::vector<InnerMove> inner_moves_;
    std::map<std::uint64_t, Layer> layers_;
    std::map<std::uint64_t, Layer>::iterator cursor_;
    std::map<std::uint64_t, Layer>::iterator first_closed_;
    std::vector<Layer> spare_;
    std::uint64_t rank_ = 0;
    std::deque<Link> trail_;
    std::size_t pending_bytes_ = 0;
};

}  // namespace plait::search
