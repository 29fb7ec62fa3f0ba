#pragma once

#include <cstdint>
#include <optional>

#include "encoder/problem/problem.hpp"
#include "search/types.hpp"

namespace plait::search {

/// Keeps a search finite where a cycle counts without end. A state is *deep* if the shortest way to
/// it has more laps in one layer than `--unroll`, or leads through such a state.
class LapLimit {
public:
    /// A search that `goes_deep` takes some deep states: enough for a loop with a budget.
    LapLimit(std::uint32_t unroll, bool goes_deep)
        : unroll_(unroll),
          most_laps_(goes_deep ? laps_per_unroll * unroll : unroll),
          most_states_(states_per_unroll * unroll) {}

    /// The laps of a successor, given those of its state.
    std::uint32_t after(std::uint32_t laps, std::uint32_t more, bool changes_layer) const {
        return changes_layer && laps <= unroll_ ? 0 : laps + more;
    }

    void note_state(std::uint32_t laps) { deep_states_ += laps > unroll_; }

    /// Whether to follow a move to a state with so many laps. It took `back_edge`, if any.
    bool admits(std::uint32_t laps, std::optional<StepRef> back_edge) {
        if (laps <= unroll_) {
            return true;
        }
        latest_ = back_edge ? back_edge : latest_;
        // Only another shard has taken a back edge, so this one could not say why it refuses. Moves
        // without one come to an end anyway.
        if (!latest_) {
            return true;
        }
        // The threads that have left the loop get their turn only after all its laps.
        if (laps <= most_laps_ && deep_states_ < (back_edge ? 1 : 2) * most_states_) {
            return true;
        }
        culprit_ = culprit_ ? culprit_ : latest_;
        return false;
    }

    /// The latest back edge that led to a deep state.
    const std::optional<StepRef>& latest() const { return latest_; }
    /// The back edge of a loop that was not followed to its end.
    const std::optional<StepRef>& culprit() const { return culprit_; }

private:
    static constexpr std::uint64_t laps_per_unroll = 2048;
    static constexpr std::uint64_t states_per_unroll = 32'768;

    std::uint32_t unroll_;
    std::uint64_t most_laps_;
    std::uint64_t most_states_;
    std::uint64_t deep_states_ = 0;
    std::optional<StepRef> latest_;
    std::optional<StepRef> culprit_;
};

}  // namespace plait::search
