#pragma once

#include <deque>

#include "encoder/search/id_symmetry.hpp"
#include "encoder/search/layers.hpp"
#include "encoder/search/persistent_set.hpp"

namespace plait::encoder::search {

/// A goal that the search has come to.
struct Sighting {
    /// For a goal step, the move that gets there; otherwise only `from` counts.
    Link link;
    /// `none` for a goal step, which is another goal in each member of its role.
    GoalId goal = none;
    StepId step = none;
    /// Of a race: the local states and the steps that are next in them.
    Few<std::pair<LocalId, StepId>, 2> racers = {};
};

/// Visits the states of a problem, and notes each goal that it comes to once.
class Search {
public:
    /// Throws TooLarge.
    Search(const Problem& problem, const Reductions& reductions, const Relaxation& relaxation);

    /// Expands one state; false if none is left. Throws TooLarge.
    bool advance();
    /// In about microseconds.
    std::uint64_t work() const;
    StateId states() const { return layers_.taken(); }
    /// Whether only states in which race detection has selected an access are left.
    bool is_down_to_races() const { return is_down_to_races_; }
    bool is_past_halfway() const;
    std::deque<Sighting>& sightings() { return sightings_; }

    const Program& program() const { return program_; }
    const Locals& locals() const { return locals_; }
    const Layers& layers() const { return layers_; }
    /// Free for other uses between calls of `advance`.
    Machine& machine() { return machine_; }
    Packer& packer() { return packer_; }
    IdSymmetry& id_symmetry() { return id_symmetry_; }

private:
    Link link_of(const Actor& actor, const Outcome& outcome) const;
    bool is_pointless(const Change& change) const;
    void add_successor(const Actor& actor, const Outcome& outcome);
    bool is_out_of_date(const Actor& actor);
    void begin_unfolding();
    void add_images();
    void look_for_races();
    void look_for_deadlock(const std::vector<Actor>& actors);
    void check_memory() const;

    Program program_;
    Locals locals_;
    Pages pages_;
    IdSymmetry id_symmetry_;
    std::vector<Member> swaps_;
    Machine machine_;
    Packer packer_;
    PersistentSet persistent_set_;
    Layers layers_;
    /// More laps than this on the way to a state suggest that rolled loops count without end.
    std::uint32_t most_laps_ = 0;

    std::deque<Sighting> sightings_;
    /// By goal; a role's first member stands for the others.
    std::vector<bool> sighted_;
    std::vector<std::pair<const Group*, const RaceSide*>> next_sides_;
    bool is_down_to_races_ = false;
    std::uint64_t work_ = 0;
};

}  // namespace plait::encoder::search
