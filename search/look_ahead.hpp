#pragma once

#include <optional>
#include <vector>

#include "search/persistent_set.hpp"

namespace plait::search {

/// Finds a thread whose transition is a persistent set by itself, by what the others can get to in
/// this state and not by all that their code has.
///
/// With the thread *frozen*, it runs the others ahead. It keeps only which values each shared
/// variable can take and which local states there can be, and tries each local state with all those
/// values. That covers every execution in which the frozen thread does not move. If none of those
/// moves conflicts with the thread's transition, that can as well come first.
///
/// A transition that is blocked or only stutters is no move, so the frozen thread may well end its
/// wait. Ghosts are left as they are: with nothing selected, that takes no path away. And marks
/// need no order, since they show a race whichever of its accesses comes first.
class LookAhead {
public:
    LookAhead(const Program& program, const Locals& locals, Machine& machine);

    static bool suits(const Problem& problem);
    /// For the machine's state; empty too if only one of these, a persistent set, can move anyway.
    std::optional<Actor> find_lone_actor(const std::vector<Actor>& actors);
    /// Whether it has found one often enough to be worth its cost.
    bool pays() const;
    std::uint64_t work() const { return work_; }

private:
    /// A value that a run is given, on top of those of another supposition.
    struct Supposition {
        Content content;
        std::uint32_t parent;
    };

    /// A local state, to be run under a supposition or `none`.
    struct Trial {
        LocalId local;
        std::uint32_t supposition;
    };

    struct Variable {
        /// It is valid if this is the attempt's.
        std::uint32_t attempt = 0;
        bool is_read_by_frozen = false;
        bool is_written_by_frozen = false;
        /// Besides the one that it has.
        Few<Word, 3> values = {};
        /// The trials that read it next.
        Few<Trial, 3> readers = {};
    };

    bool is_candidate(const Actor& actor) const;
    bool is_alone(const Actor& actor);
    void freeze(const Actor& actor);
    std::uint32_t moves_left(const Local& local) const;
    /// These are false at a conflict.
    bool run(const Trial& trial);
    bool note_accesses(const Trial& trial, const Transition& transition, bool moves);
    bool is_move(LocalId from, const Outcome& outcome) const;
    void note_outcome(LocalId from, const Outcome& outcome);
    void add_local(LocalId local, std::vector<Trial>& round);
    Trial supposing(const Trial& trial, Content content);
    Variable& variable(SharedVariable id);
    const Instruction& instruction_of(LocalId local, std::uint32_t index) const {
        return program_.classes[locals_[local].class_id].code.instructions[index];
    }
    bool is_ghost(SharedVariable id) const {
        return id < program_.problem.cells.size() &&
               program_.problem.cells[id].kind == CellKind::ghost;
    }

    const Program& program_;
    const Locals& locals_;
    Machine& machine_;
    /// By class.
    std::vector<StepId> first_locks_;
    std::vector<Actor> candidates_;
    std::uint64_t states_ = 0;
    std::uint64_t successes_ = 0;
    std::uint64_t work_ = 0;

    // Of the attempt.
    std::uint32_t attempt_ = 0;
    Machine::Frozen frozen_;
    std::vector<Variable> variables_;
    /// By local state: the latest attempt that has met it.
    std::vector<std::uint32_t> met_;
    std::vector<Supposition> suppositions_;
    /// What takes one more move to get to is tried in the next round.
    std::vector<Trial> round_;
    std::vector<Trial> next_round_;
    std::vector<Content> given_;
};

}  // namespace plait::search
