#pragma once

#include <unordered_map>
#include <vector>

#include "search/machine/machine.hpp"
#include "search/sets/levels.hpp"

namespace plait::search {

/// Names the shared variables that are no records, together with what is spent.
using MemoryId = std::uint32_t;

/// One outcome of a transition or commit, as a change of a tuple and a memory.
struct SetMove {
    LocalId from = 0;
    Label to = 0;
    MemoryId memory = 0;
    /// Of the table's settings: what it needs at lower levels, and what it leaves there.
    Range guards = {};
    Range effects = {};
    /// Among its transition's outcomes, and among all of the machine's.
    std::uint32_t outcome = 0;
    std::uint32_t machine_outcome = 0;
    bool commits = false;

    bool touches_lower_levels() const { return guards.first != effects.end; }
};

/// What a thread can do from one local state, given the lower levels that it reads.
struct Options {
    /// The silent moves, which leave the memory as it is, come before `first_loud`.
    Range moves = {};
    std::uint32_t first_loud = 0;
    /// It can get to a goal, or move without spending anything.
    bool can_act = false;
};

/// The moves that threads have in one memory, found as they are asked for.
class MoveTable {
public:
    /// An access that is next for a thread, or in the region that is.
    struct NextAccess {
        LocalId local;
        const RaceSide* side;
    };

    MoveTable(Program& program, Locals& locals, Pages& pages, const Levels& levels,
              Diagrams& diagrams);

    static constexpr MemoryId first_memory = 0;
    Tuple first_tuple();
    std::size_t memory_count() const { return memories_.size(); }
    bool has_selection(MemoryId memory) const {
        return (memories_[memory][0] & spent_selection) != 0;
    }

    /// Forgets all moves, and turns to another memory.
    void open(MemoryId memory);
    MemoryId memory() const { return memory_; }

    /// Calls `visit(options, part)` for parts that together are `edge.rest`, but for the tuples in
    /// which the main thread is put off. Throws TooLarge.
    template <class Visit>
    void for_each_case(const Edge& edge, Visit visit) {
        const Entry entry = entry_of(edge.label);
        if (!entry.reads_levels) {
            visit(entry.options, edge.rest);
            return;
        }
        for (const auto& [options, part] : split_into_cases(edge)) {
            visit(options, part);
        }
    }

    /// Asking for more cases may move these.
    const std::vector<SetMove>& moves() const { return moves_; }
    /// The moves to goal steps; `to` is the step.
    const std::vector<SetMove>& goal_moves() const { return goal_moves_; }
    const std::vector<NextAccess>& next_accesses() const { return next_accesses_; }
    std::span<const Setting> settings(Range range) const { return range.of(settings_); }
    const Outcome& outcome_of(const SetMove& move) const {
        return machine_.outcomes({{move.machine_outcome, move.machine_outcome + 1}, {}})[0];
    }
    /// Whether a run may need the move, and spends nothing on it; and whether it then also gets its
    /// thread further.
    bool is_usable(const SetMove& move) const;
    bool gets_further(const SetMove& move) const;
    /// What is left of the tuples below the mover's level.
    SetId apply(const SetMove& move, SetId part);

    /// The open memory with a tuple, as the machine takes it. Valid until more moves are asked for.
    Words whole_state(const Tuple& tuple);
    Machine& machine() { return machine_; }
    std::uint64_t work() const { return work_ + machine_.work(); }
    std::size_t bytes() const;

private:
    struct Entry {
        /// It is valid if this is the table's.
        std::uint32_t opening = 0;
        bool reads_levels = false;
        Options options = {};
    };

    using Cases = Few<std::pair<Options, SetId>, 4>;
    using Guards = Few<Setting, 2>;

    const Entry& entry_of(Label label) {
        if (!is_local(label)) {
            return nothing_;
        }
        return label < entries_.size() && entries_[label].opening == opening_ ? entries_[label]
                                                                              : add_entry(label);
    }
    const Entry& add_entry(LocalId local);
    SetId where_none_gets_further(SetId set);
    Cases split_into_cases(const Edge& edge);
    void add_cases(LocalId local, std::span<const Level> levels, SetId part, Guards& guards,
                   Cases& cases);
    Range split(SetId set, Level level);
    Options try_out(LocalId local, const Guards& guards);
    void add_moves(SetMove move, const Transition& transition, const Guards& guards,
                   Options& options);
    void add_effects(SetMove& move, const Outcome& outcome, const Guards& guards);
    void add_next_accesses(LocalId local, const Transition& transition);
    Label label_for(Word value) { return record_values_.insert({&value, 1}); }

    const Program& program_;
    Locals& locals_;
    const Levels& levels_;
    Diagrams& diagrams_;
    Machine machine_;
    Packer packer_;
    /// Each is a state that has no threads, and whose records have their initial values.
    WordSet memories_;
    WordSet record_values_;
    /// By set and level: the parts in which that level is alike.
    std::unordered_map<std::uint64_t, Range> splits_;
    std::vector<Edge> parts_;
    std::uint64_t work_ = 0;

    // Of the open memory.
    MemoryId memory_ = none;
    std::uint32_t opening_ = 0;
    State state_;
    /// By local state.
    std::vector<Entry> entries_;
    const Entry nothing_;
    /// A local state and its guards' labels, and by their number what they allow.
    WordSet cases_;
    std::vector<Options> options_;
    std::vector<SetMove> moves_;
    std::vector<SetMove> goal_moves_;
    std::vector<Setting> settings_;
    std::vector<NextAccess> next_accesses_;
    NodeNotes<SetId> at_rest_;
    std::vector<Content> writes_;
};

}  // namespace plait::search
