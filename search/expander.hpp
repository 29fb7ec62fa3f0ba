#pragma once

#include <map>

#include "search/cycles/lap_limit.hpp"
#include "search/cycles/traps.hpp"
#include "search/look_ahead.hpp"
#include "search/persistent_set.hpp"
#include "search/races/clocks.hpp"
#include "search/races/next_races.hpp"
#include "search/shifts/shifter.hpp"
#include "search/states/layers.hpp"
#include "search/symmetry/id_symmetry.hpp"
#include "search/team/sharding.hpp"
#include "search/weak/history_packer.hpp"

namespace plait::search {

/// A goal that the search has come to.
struct ReachedGoal {
    /// For a goal step, the move that gets there; otherwise only `from` counts.
    Link link;
    /// `none` for a goal step, which is another goal in each member of its class.
    GoalId goal = none;
    StepId step = none;
    Few<Racer, 2> racers = {};
    /// For the deadlock goal: threads can still move, but none can get past its loop.
    bool is_trap = false;
    /// The moves from the first state to that of `link`.
    std::vector<Link> way = {};
    /// A walk has come to it, and has swapped no ids on the way.
    bool is_walked = false;
};

/// What a search's having no state left does not prove.
struct Caveats {
    /// The back edge of a loop that went round too often to be followed.
    std::optional<StepRef> unbounded_loop = {};
    /// That of the latest lap beyond `--unroll`.
    std::optional<StepRef> deep_loop = {};
    /// A move has acted on a blurred store.
    bool has_used_blur = false;

    void add(const Caveats& other) {
        unbounded_loop = unbounded_loop ? unbounded_loop : other.unbounded_loop;
        deep_loop = deep_loop ? deep_loop : other.deep_loop;
        has_used_blur |= other.has_used_blur;
    }
};

/// One thread's part of a search: it turns states into their successors and reached goals.
class alignas(64) Expander {
public:
    struct Origin {
        StateId id = no_state;
        std::uint64_t rank = 0;
        /// As in the link to it.
        std::uint32_t laps = 0;
        /// Empty if clocks are not merged, or an access is selected.
        Words clocks = {};
    };

    /// The caller takes these away.
    struct Output {
        /// By shard.
        std::vector<Arrivals> successors;
        std::uint64_t lowest_rank = no_rank;
        /// An expander comes to each goal once, unless by a guess.
        std::vector<ReachedGoal> reached_goals;
    };

    Expander(Program& program, Locals& locals, Pages& pages, const Families& families,
             const ClockLayout& clock_layout, const LapLimit& lap_limit, const Sharding& sharding);

    void send_start();
    /// Throws TooLarge and RelaxationFailed.
    void expand(Words words, const Origin& from);
    Output& output() { return output_; }
    /// Of the state that was expanded last, if there are cycles.
    Prospects prospects() const;
    Caveats caveats() const { return {lap_limit_.culprit(), lap_limit_.latest(), has_used_blur_}; }
    /// In instructions of the machine.
    std::uint64_t work() const;
    const std::set<SharedVariable>& doubtful_marks() const { return clocks_.doubtful_marks(); }
    std::size_t bytes() const { return persistent_set_.bytes(); }

    /// The successor of the machine's state, before ids are swapped. This rewrites `change`.
    Words successor(const Outcome& outcome, Change& change);

    /// Free for other uses between calls of `expand`.
    Machine& machine() { return machine_; }
    Packer& packer() { return packer_; }
    Shifter& shifter() { return shifter_; }
    HistoryPacker& history_packer() { return history_packer_; }
    IdSymmetry& id_symmetry() { return id_symmetry_; }

private:
    enum class Stutters : std::uint8_t { put_off, taken };

    const std::vector<Actor>& choose_actors();
    void send(std::uint64_t rise, Words words, const Link& link);
    void reach_goal(const Actor& actor, const Outcome& outcome);
    Link link_of(const Actor& actor, const Outcome& outcome) const;
    bool is_pointless(const Change& change) const;
    bool follows_lap(const Actor& actor, const Outcome& outcome, std::uint64_t rise, Link& link);
    void add_successor(const Actor& actor, const Outcome& outcome, Stutters stutters);
    void begin_unfolding();
    void add_images();
    void look_for_races();
    void look_for_deadlock(const std::vector<Actor>& actors);

    const Program& program_;
    const Locals& locals_;
    const Pages& pages_;
    Sharding sharding_;
    IdSymmetry id_symmetry_;
    std::vector<Member> swaps_;
    Machine machine_;
    Packer packer_;
    Shifter shifter_;
    HistoryPacker history_packer_;
    Clocks clocks_;
    PersistentSet persistent_set_;
    std::optional<LookAhead> look_ahead_;
    std::vector<Actor> lone_actor_;
    NextRaces next_races_;
    /// More laps than this on the way to a state suggest that rolled loops count without end.
    std::uint32_t most_laps_;

    LapLimit lap_limit_;
    Origin from_;
    /// Its actors; null if it was dropped.
    const std::vector<Actor>* actors_ = nullptr;
    bool is_cut_short_ = false;
    bool has_used_blur_ = false;
    Output output_;
    /// By goal; a class's first member stands for the others.
    std::vector<bool> is_reached_;
    std::map<std::pair<GoalId, bool>, std::uint64_t> tries_;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
