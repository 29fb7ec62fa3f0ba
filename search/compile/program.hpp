#pragma once

#include <set>
#include <vector>

#include "encoder/problem/problem.hpp"
#include "encoder/reductions.hpp"
#include "search/compile/instruction.hpp"
#include "search/relaxation.hpp"
#include "search/shifts/shift.hpp"
#include "search/states/values.hpp"
#include "search/symmetry/address_ranges.hpp"
#include "search/weak/outlook.hpp"
#include "search/weak/weak_layout.hpp"
#include "search/weak/weak_step.hpp"

/// A problem, compiled for a register machine.
namespace plait::search {

using ClassId = std::uint32_t;

template <class Item>
std::uint32_t count(const std::vector<Item>& items) {
    return static_cast<std::uint32_t>(items.size());
}

struct Range {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    template <class Item>
    std::span<const Item> of(const std::vector<Item>& items) const {
        return {items.data() + first, items.data() + end};
    }
    auto operator<=>(const Range&) const = default;
};

struct Exit {
    Word value = 0;
    StepId target = 0;
    /// Pairs of a parameter and its argument.
    Range arguments;

    auto operator<=>(const Exit&) const = default;
};

struct RaceSide {
    GoalId goal = 0;
    StepId step = 0;
    bool writes = false;
    bool plain = false;

    auto operator<=>(const RaceSide&) const = default;
};

/// The code of one step.
struct Block {
    StepKind kind = StepKind::access;
    /// Other threads may run before this block, if the one before it was of another transaction.
    bool pauses = false;
    /// A rolled lap begins or ends here, and so does a transition, whatever the transactions.
    bool bounds_lap = false;
    /// The back edge of an endless loop that has a wait in it, or a count.
    bool serves = false;
    /// The back edge of a loop that may spin for good, since livelocks are ignored.
    bool may_spin = false;
    /// A back edge leads here.
    bool is_header = false;
    /// A stop that is a dead end, which no real run comes to; the others end the program.
    bool is_dead_end = false;
    /// See `Machine::run`.
    bool only_races = false;
    /// It tests a budget.
    bool guesses = false;
    /// It chooses whether a weak compare-and-exchange fails for no reason.
    bool is_weak = false;
    /// The goal of a race with the selected access.
    bool is_race = false;
    /// `none` for a step that belongs to whichever transaction leads to it.
    std::uint32_t transaction = none;
    Register selector = 0;
    /// Of a stutter: the first step of its iteration. Its instructions prepare another run of that.
    StepId iteration = none;
    Range instructions = {};
    Range exits = {};
    /// The mutexes that are held here and that a state can show as locked.
    Range guards = {};
    /// The accesses that are next for a thread that has paused here.
    Range sides = {};
    /// Of a selection: the marks that it is sure to set.
    Range marks = {};

    auto operator<=>(const Block&) const = default;
};

/// Registers are numbered as they appear, so threads that differ only in the names of their
/// variables and private cells get equal code.
struct Code {
    std::vector<Block> blocks;
    std::vector<Instruction> instructions;
    std::vector<Exit> exits;
    std::vector<std::pair<Register, Register>> arguments;
    std::vector<SharedVariable> guards;
    std::vector<RaceSide> sides;
    std::vector<SharedVariable> marks;
    std::vector<WeakStep> weak_steps;
    /// What the registers start with.
    std::vector<Word> initial;
    std::vector<bool> is_constant;
    Register private_cells = 0;

    auto operator<=>(const Code&) const = default;
};

/// The code of a thread class up to and including a step.
struct Prefix {
    ClassId class_id = 0;
    StepId last = 0;
};

/// Laps of equal code, one after another. Each begins at a step that every path goes through.
struct Repeat {
    StepId first = 0;
    StepId period = 0;
    std::uint32_t laps = 0;

    StepId end() const { return first + period * laps; }
};

/// What a transition does at the end of a rolled lap.
enum class Lap : std::uint8_t { unfinished, again, last };

/// Threads that can stand in for each other, since their code is equal. Often there is just one.
struct ThreadClass {
    Code code;
    std::vector<ThreadId> members = {};
    bool is_joined = false;
    /// Those of the first member, in the order of their registers.
    std::vector<CellId> private_cells = {};
    /// No goal of another thread needs these threads to have run.
    bool only_reads = false;
    /// Who can still create one of them, at first or second hand.
    std::vector<Prefix> creators = {};

    /// The registers whose last values matter to a thread that joins one of these, in rising order.
    std::vector<Register> results = {};
    /// From this step on, such a thread finds no race with a selected access.
    StepId races_until = 0;
    /// If not 0: once this register is 1, it stays so and the thread finds no such race.
    Register immunity = 0;
    /// From this step on, it creates no thread.
    StepId creates_until = 0;

    /// By step, where a thread can pause or park: the registers that it may still read.
    std::vector<Range> live = {};
    std::vector<Register> live_registers = {};
    /// By step: the earliest step that a thread there may still run, or run again.
    std::vector<StepId> floor = {};
    /// By step, if there are cycles: the header of the outermost loop around it that has a back
    /// edge, or else the step itself.
    std::vector<StepId> stage = {};
    /// The last step at which the class keeps each shared variable readable, in rising order.
    std::vector<std::pair<StepId, SharedVariable>> expiries = {};

    /// In order. The search runs only the first lap of each, any number of times.
    std::vector<Repeat> repeats = {};
    /// By step, if the problem is weak: one of the program's outlooks.
    std::vector<std::uint32_t> outlook = {};

    /// Whether a stutter leads back to this step, and none to before it from here on.
    bool begins_wait(StepId step) const {
        return floor[step] == step && step + 1 < floor.size() && floor[step + 1] == step;
    }
    bool is_in_cycle(StepId step) const {
        return !stage.empty() && (stage[step] != step || code.blocks[step].is_header);
    }

    /// The repeat that a step is in, or null.
    const Repeat* repeat_at(StepId step) const {
        const auto found = std::ranges::upper_bound(repeats, step, {}, &Repeat::end);
        return found != repeats.end() && found->first <= step ? &*found : nullptr;
    }
};

struct Program {
    /// Throws TooLarge.
    Program(const Problem& source, const Reductions& allowed, const Relaxation& relaxation);

    const Problem& problem;
    Reductions reductions;
    Values values;
    std::vector<ThreadClass> classes;
    /// By thread.
    std::vector<ClassId> class_of;
    /// By shared variable.
    std::vector<Word> initial;
    std::vector<std::vector<Prefix>> readers;
    /// See `IdSymmetry`.
    bool swaps_ids = false;
    AddressRanges address_ranges;
    /// See `find_budget_tests`.
    std::set<StepRef> guesses;
    std::vector<Shift> shifts;
    /// For an `evaluate` whose amount is N, at N - 1: see `Shift::checks`.
    std::vector<std::array<Bits, 2>> clock_checks;
    WeakLayout weak;
    std::vector<Outlook> outlooks;
    /// See `blur`; `none` if nothing is blurred.
    std::uint32_t most_repeats = none;
    /// See `Clocks`.
    bool merges_clocks;
    /// See `SetSearch`. Each class is then one thread and has its number, and a mutex that is
    /// locked holds 1.
    bool in_sets;
    bool looks_ahead;
    /// See `Sharing::is_record`.
    std::vector<SharedVariable> records;
    /// The search may come to goals that the problem cannot reach.
    bool is_relaxed = false;

    /// Whether the search gives up a selection that can lead to no race which another does not.
    bool drops_dead_selections() const {
        return reductions.one_selection && reductions.dead_selections;
    }
    bool is_mark(SharedVariable variable) const {
        return variable < problem.cells.size() && problem.cells[variable].is_mark();
    }
    /// Such a shared variable holds one more than the class of the thread that has locked it, or 0.
    bool is_mutex(SharedVariable variable) const {
        return variable - problem.cells.size() < problem.mutex_count;
    }
};

/// Fills in `live`, `live_registers` and `floor`, and returns the `take` instructions whose values
/// matter. Throws TooLarge.
std::vector<const Instruction*> find_live_registers(ThreadClass& thread_class);

/// Fills in `races_until`, `immunity` and `creates_until`.
void find_immunity(ThreadClass& thread_class);

/// Needs the live registers.
std::vector<Repeat> find_repeats(const ThreadClass& thread_class);

/// Leaves one prefix for each class, the furthest.
void merge_prefixes(std::vector<Prefix>& prefixes);

}  // namespace plait::search
