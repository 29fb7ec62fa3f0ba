#pragma once

#include <optional>
#include <vector>

#include "search/lock_order.hpp"
#include "search/rivals.hpp"
#include "search/states/state.hpp"

namespace plait::search {

using Choices = std::vector<std::uint32_t>;

/// In a program that swaps ids, this stands for any value; see `forget_unread`.
inline constexpr Word forgotten = 0x7f0e'60d7'e41d'5a3b;

enum class Result : std::uint8_t {
    moves,
    /// It moves, and uses up something of `Spent`.
    spends,
    /// It ends an iteration that changed nothing, and has done nothing else. Only a livelock needs
    /// such a turn: any other execution is as good without the whole iteration.
    stutters,
    goal,
};

/// One way in which a thread's turn, or a commit, can go.
struct Outcome {
    Result result = Result::moves;
    /// For a goal, its step.
    LocalId to = 0;
    std::uint8_t spent = 0;
    Lap lap = Lap::unfinished;
    Range writes = {};
    Range births = {};
    Range choices = {};
    Range clock_actions = {};
};

/// What a thread, or its store buffer, can do in a state.
struct Turn {
    /// None if it is blocked.
    Range outcomes;
    Range contacts;
    /// The steps at which it did not pause, since they are of the region that it began in.
    Range region = {};
    /// It is blocked until a thread of this role moves.
    RoleId waits_for = none;
};

/// Tries turns in one state, which they leave as it is.
class Machine {
public:
    Machine(Program& program, Locals& locals, const Pages& pages);

    const State& state() const { return state_; }
    /// Forgets the turns tried so far.
    void load(Words words);
    /// An access is selected, but no access that conflicts with it is left.
    bool has_lost_selection() const { return follows_selection_ && set_marks_ == 0; }
    /// The main thread before its first step.
    LocalId first_local();

    /// Runs a thread to its next pause, in every way. Throws TooLarge.
    ///
    /// It does not pause in a *region*: plain accesses with no synchronisation between them. Up to
    /// the first race, regions can run whole; and that race is between two regions that are next.
    Turn run(LocalId local);
    /// Takes the oldest store out of a thread's buffer.
    Turn commit(LocalId local);
    /// Choices with which a parked thread, alone, runs its iteration again and changes nothing.
    std::optional<Choices> spin(LocalId local);

    std::span<const Outcome> outcomes(const Turn& turn) const {
        return turn.outcomes.of(outcomes_);
    }
    std::span<const Contact> contacts(const Turn& turn) const {
        return turn.contacts.of(contacts_);
    }
    std::span<const StepId> region(const Turn& turn) const { return turn.region.of(regions_); }
    Choices choices(const Outcome& outcome) const;
    /// The instructions that `Clocks` has to follow.
    std::span<const std::uint32_t> clock_actions(const Outcome& outcome) const {
        return outcome.clock_actions.of(clock_actions_);
    }
    Change change(LocalId from, const Outcome& outcome) const {
        return {from, outcome.to, outcome.spent, outcome.births.of(births_),
                outcome.writes.of(writes_)};
    }
    const Program& program() const { return program_; }
    /// Whether a turn has been dropped because it came to a `forgotten` value.
    bool has_read_forgotten() const { return has_read_forgotten_; }
    const LockOrder& lock_order() const { return lock_order_; }
    /// How many blocks and instructions have run.
    std::uint64_t work() const { return work_; }

private:
    struct Decision {
        std::uint32_t taken;
        std::uint32_t count;
    };

    void begin(LocalId local);
    bool next_decisions();
    std::uint32_t decide(std::uint32_t count);
    bool spend(Spent what);
    bool supersedes_selection(StepId step) const;
    void write(Place place, Word value, StepId step);
    Word read(Place place) const;
    void issue(std::uint32_t index, Word value);
    void undo();
    Range keep_writes();
    void create(ThreadId thread);
    Word result_of(const Instruction& take) const;
    Word evaluate(const Instruction& instruction);
    bool execute(Range instructions);
    bool execute_shared(const Instruction& instruction, std::uint32_t index);
    bool execute_rare(const Instruction& instruction, std::uint32_t index);
    StepId leave(const Block& block);
    Outcome new_outcome() const;
    void run_once(LocalId local);
    void pause(LocalId from, StepId step, const Outcome& outcome);
    void finish(StepId step, Status status, Outcome outcome);

    Program& program_;
    Locals& locals_;
    const Pages& pages_;
    State state_;
    /// By place.
    std::vector<Word> memory_;
    /// By role.
    std::vector<std::vector<Word>> files_;
    std::vector<std::uint32_t> ended_;
    bool follows_selection_ = false;
    std::uint32_t set_marks_ = 0;
    /// The pages that `memory_` holds.
    std::vector<Word> loaded_;

    std::vector<Outcome> outcomes_;
    std::vector<Contact> contacts_;
    std::vector<StepId> regions_;
    std::vector<Content> writes_;
    std::vector<std::pair<ThreadId, LocalId>> births_;
    Choices choices_;
    std::vector<std::uint32_t> clock_actions_;
    LockOrder lock_order_;
    bool has_read_forgotten_ = false;
    std::uint64_t work_ = 0;

    // Of the turn that is being tried.
    RoleId role_ = 0;
    const Code* code_ = nullptr;
    Word* registers_ = nullptr;
    std::vector<Word> buffer_;
    /// How many of its words are from earlier turns.
    std::size_t inherited_ = 0;
    std::vector<Content> overwritten_;
    std::vector<std::pair<Register, Word>> gifts_;
    std::vector<Decision> decisions_;
    std::size_t decided_ = 0;
    std::uint8_t spent_ = 0;
    /// The first step that meets shared state; 0 after a choice of the program's.
    StepId first_effect_ = none;
    RoleId waits_for_ = none;
    bool is_spinning_ = false;
};

}  // namespace plait::search
