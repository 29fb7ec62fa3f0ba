#pragma once

#include <optional>
#include <set>
#include <vector>

#include "search/search.hpp"
#include "search/sets/set_clocks.hpp"
#include "search/sets/set_races.hpp"
#include "search/sets/set_traps.hpp"
#include "search/sets/waves.hpp"

namespace plait::search {

/// Visits the states of a problem in sets: for each memory, a decision diagram of the local states
/// and records that go with it.
///
/// It takes every move of every thread, but for joins that can wait, and so needs no symmetry and
/// no persistent sets. It saves work where threads have little to do with each other but through
/// the memory, since their combinations are then a product and not a list.
class SetSearch final : public Search {
public:
    /// Throws TooLarge and Unsuited.
    SetSearch(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation,
              std::size_t most_bytes);

    /// Throws Unsuited too.
    bool advance(bool in_parallel) override;
    std::uint64_t states() const override { return waves_.size(); }
    bool is_down_to_races() const override { return waves_.is_down_to_selections(); }
    std::set<SharedVariable> doubtful_marks() const override;

private:
    enum class Phase : std::uint8_t { reaching, surveying, freeing, clocking };

    std::uint64_t own_work() const override;
    std::size_t own_bytes() const override;
    std::uint64_t frontier_rank() override;
    std::uint64_t lowest_rank(SetId set);

    bool step();
    void take_wave();
    SetId where_selection_matters(SetId set);
    std::optional<SetId> close(const Wave& wave);
    double size_of(SetId set);
    void require_gain(WaveId id);
    void look_for_goals(WaveId id);
    std::optional<Tuple> find_stuck_threads(SetId set);
    void report_races(WaveId id, const Tuple& tuple);
    std::vector<Link> way_to(WaveId id, const Tuple& tuple);
    void survey(MemoryId memory);

    Levels levels_;
    Diagrams diagrams_;
    MoveTable table_;
    SetStepper stepper_;
    Waves waves_;
    SetRaces races_;
    SetTraps traps_;
    std::optional<SetClocks> clocks_;
    NodeNotes<std::uint64_t> lowest_ranks_;
    NodeNotes<double> sizes_;
    /// An estimate of how many the waves have had.
    double tuples_ = 0;

    Phase phase_ = Phase::reaching;
    MemoryId surveyed_ = 0;
    /// By goal.
    std::vector<bool> is_reached_;
    bool has_reached_goal_ = false;
    /// The work at which the closure that is under way is broken off.
    std::uint64_t closure_deadline_ = no_rank;
};

}  // namespace plait::search
