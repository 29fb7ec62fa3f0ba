#pragma once

#include <optional>
#include <vector>

#include "search/machine/decisions.hpp"
#include "search/machine/shared_memory.hpp"
#include "search/machine/transition.hpp"
#include "search/weak/history.hpp"

namespace plait::search {

/// Tries transitions in one state, which they leave as it is.
class Machine {
public:
    /// A thread that does not move while `LookAhead` runs the others.
    struct Frozen {
        ClassId class_id = none;
        /// It is the one that holds whichever mutexes its class does.
        bool holds_for_class = false;
    };
    Machine(Program& program, Locals& locals, const Pages& pages);

    const State& state() const { return state_; }
    /// Forgets the transitions tried so far.
    void load(Words words);
    /// An access is selected, but no access that conflicts with it is left.
    bool has_lost_selection() const { return follows_selection_ && memory_.set_marks() == 0; }
    Word value_of(SharedVariable variable) const { return memory_[variable]; }
    /// The main thread before its first step.
    LocalId first_local();

    /// Runs a thread to its next pause, in every way. Throws TooLarge and RelaxationFailed.
    ///
    /// It does not pause in a *region*: plain accesses with no synchronisation between them. Up to
    /// the first race, regions can run whole; and that race is between two regions that are next.
    Transition run(LocalId local);
    /// The same in a state that has no threads, as if it had the one that is `joined`, unless that
    /// is `none`, and these values.
    Transition run_beside(LocalId local, LocalId joined, std::span<const Content> records);
    /// The same as if these variables had these values, and all threads but the frozen one had done
    /// whatever it may wait for. Empty where `run` would throw.
    std::optional<Transition> run_ahead(LocalId local, Frozen frozen,
                                        std::span<const Content> values);
    /// The same for one of the state's groups, by its index. It is run only once in a state.
    const Transition& transition_of(std::uint32_t group);
    /// Takes the oldest store out of a thread's buffer.
    Transition commit(LocalId local);
    /// Choices with which a parked thread, alone, runs its iteration again and changes nothing.
    std::optional<Choices> spin(LocalId local);

    std::span<const Outcome> outcomes(const Transition& transition) const {
        return transition.outcomes.of(outcomes_);
    }
    std::span<const SharedAccess> accesses(const Transition& transition) const {
        return transition.accesses.of(accesses_);
    }
    std::span<const StepId> region(const Transition& transition) const {
        return transition.region.of(regions_);
    }
    Choices choices(const Outcome& outcome) const;
    /// The instructions that `Clocks` has to follow.
    std::span<const std::uint32_t> clock_actions(const Outcome& outcome) const {
        return outcome.clock_actions.of(clock_actions_);
    }
    Change change(LocalId from, const Outcome& outcome) const {
        return {from, outcome.to, outcome.spent, outcome.births.of(births_),
                outcome.writes.of(writes_)};
    }
    History& history(const Outcome& outcome) { return histories_[outcome.history]; }

    /// How many blocks and instructions have run.
    std::uint64_t work() const { return work_; }

private:
    void begin(LocalId local);
    Outcome new_outcome() const;
    bool go_round(StepId& step, Outcome& outcome);
    void run_once(LocalId local);
    bool is_same(const Outcome& first, const Outcome& second) const;
    void pause(LocalId from, StepId step, const Outcome& outcome);
    void finish(StepId step, Status status, Outcome outcome);

    // In instructions.cpp.
    bool spend(Spent what);
    bool supersedes_selection(StepId step) const;
    void write(SharedVariable variable, Word value, StepId step);
    Word read(SharedVariable variable) const;
    void issue(std::uint32_t index, Word value);
    void create(ThreadId thread);
    Word result_of(const Instruction& take) const;
    Word evaluate(const Instruction& instruction);
    bool execute(Range instructions);
    bool execute_shared(const Instruction& instruction, std::uint32_t index);
    bool is_ahead() const { return frozen_.class_id != none; }
    bool execute_rare(const Instruction& instruction, std::uint32_t index);
    StepId leave(const Block& block);

    // In weak_instructions.cpp.
    History& history() { return histories_[history_count_]; }
    void begin_history(LocalId local);
    void pick(const Instruction& instruction, std::uint32_t index);
    bool settle(const WeakStep& step, bool writes, std::uint32_t index);
    bool take_weak_step(const Instruction& instruction, std::uint32_t index);
    /// What a local state has for its knowledge until the history is packed. No two are equal.
    std::uint32_t unpacked_knowledge(std::size_t knower) const {
        return program_.problem.is_weak()
                   ? Locals::first_unpacked + static_cast<std::uint32_t>(knower)
                   : 0;
    }

    Program& program_;
    Locals& locals_;
    State state_;
    SharedMemory memory_;
    /// By class.
    std::vector<std::vector<Word>> files_;
    std::vector<std::uint32_t> ended_;
    bool follows_selection_ = false;
    /// The state's, then one for each outcome, and that of the transition that is being tried.
    std::vector<History> histories_ = std::vector<History>(1);
    std::uint32_t history_count_ = 1;

    /// By group.
    std::vector<std::optional<Transition>> transitions_;
    std::vector<Outcome> outcomes_;
    std::vector<SharedAccess> accesses_;
    std::vector<StepId> regions_;
    std::vector<Content> writes_;
    std::vector<std::pair<ThreadId, LocalId>> births_;
    Choices choices_;
    std::vector<std::uint32_t> clock_actions_;
    std::uint64_t work_ = 0;

    // Of the transition that is being tried.
    ClassId class_id_ = 0;
    const Code* code_ = nullptr;
    Word* registers_ = nullptr;
    std::vector<Word> buffer_;
    /// How many of its words are from earlier transitions.
    std::size_t inherited_ = 0;
    std::vector<std::pair<Register, Word>> gifts_;
    std::vector<StepId> back_edges_;
    Decisions decisions_;
    std::uint8_t spent_ = 0;
    /// The first step that meets shared state; 0 after a choice of the program's.
    StepId first_effect_ = none;
    ClassId waits_for_ = none;
    Frozen frozen_;
    bool is_spinning_ = false;
    bool guesses_ = false;
    bool fails_weakly_ = false;
    bool lags_ = false;
    bool is_blurred_ = false;

    // Of the access that has picked a store.
    std::size_t picked_ = 0;
    std::size_t first_picked_access_ = 0;
    std::size_t first_picked_write_ = 0;
    std::vector<Word> latest_values_;
    std::vector<Word> written_values_;
};

}  // namespace plait::search
