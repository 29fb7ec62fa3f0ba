#pragma once

#include <array>
#include <set>
#include <vector>

#include "encoder/problem/problem.hpp"
#include "encoder/reductions.hpp"
#include "search/states/interner.hpp"
#include "search/symmetry/plots.hpp"

/// A problem, compiled for a register machine.
namespace plait::search {

/// 0 stands for none. A thread's first registers are the cells that it has to itself.
using Register = std::uint32_t;
/// A word that threads share: a cell, a mutex, the arrivals at a round, or a race goal's location.
using Place = std::uint32_t;
using RoleId = std::uint32_t;

/// The problem needs more memory than the search may take, or does not suit a relaxation.
struct TooLarge {};

enum class Opcode : std::uint8_t {
    copy,
    select,
    equal,
    add,
    bit_and,
    bit_or,
    bit_xor,
    unsigned_less,
    truncate,
    /// Any operator at any width, slowly.
    evaluate,

    // The target is a place.
    load,
    store,  // from: the value and the condition
    issue,  // a store that goes to the buffer
    lock,
    unlock,
    arrive,
    leave,  // amount: how many fill the round
    nest,   // a mutex that is held if `from` is 1; amount: the one now wanted, `none` at the end
    touch,  // an access that may race; amount: 1 if it writes
    reset,  // a store that comes before an iteration is run again

    // Only for `Clocks`, if `from` is 1. The amount is one of the thread's own clocks.
    learn,   // that clock learns what the place carries
    teach,   // the place learns what that clock knows
    lose,    // the place carries nothing any more
    mark,    // an access that sets this mark
    check,   // an access that conflicts with those that set it
    recall,  // that clock learns from the thread's clock `target`, which is no place

    // The target is a thread.
    give,  // amount: the register that it starts with this value in
    create,
    await,
    take,  // amount: the register that it ended with this value in

    require,
    drain,
    // The amount is the number of alternatives. It is 1 for a selection that clocks stand in for.
    choose,
    choose_spurious,
    choose_selection,
};

struct Instruction {
    Opcode opcode = Opcode::copy;
    Operator op = Operator::constant;
    std::uint8_t width = 0;
    std::uint8_t operand_width = 0;
    Register to = 0;
    std::array<Register, 3> from = {};
    std::uint32_t target = 0;
    std::uint32_t amount = 0;
    StepId step = 0;

    auto operator<=>(const Instruction&) const = default;
};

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
    /// Other threads may run before this block, if the one before it was of another slot.
    bool pauses = false;
    /// A rolled lap begins or ends here, and so does a turn, whatever the slots.
    bool bounds_lap = false;
    /// See `Machine::run`.
    bool only_races = false;
    /// The goal of a race with the selected access.
    bool is_race = false;
    /// `none` for a step that belongs to whichever slot leads to it.
    std::uint32_t slot = none;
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
    std::vector<Place> guards;
    std::vector<RaceSide> sides;
    std::vector<Place> marks;
    /// What the registers start with.
    std::vector<Word> initial;
    std::vector<bool> is_constant;
    Register private_cells = 0;

    auto operator<=>(const Code&) const = default;
};

/// A register that a thread may still read. Often it will only in one arm of a branch that is
/// already decided, and the value can be forgotten if that is the other.
struct LiveRegister {
    struct Arm {
        /// 0 if the register may be read whichever way branches go.
        Register selector = 0;
        bool equals = false;
        Word value = 0;

        bool operator==(const Arm&) const = default;
    };

    Register name = 0;
    Arm only_in = {};

    bool is_needed(const Word* registers) const {
        return only_in.selector == 0 ||
               (registers[only_in.selector] == only_in.value) == only_in.equals;
    }
};

/// A role's threads up to a step.
struct Reach {
    RoleId role = 0;
    StepId last = 0;
};

/// Laps of equal code, one after another. Each begins at a step that every path goes through.
struct Repeat {
    StepId first = 0;
    StepId period = 0;
    std::uint32_t laps = 0;

    StepId end() const { return first + period * laps; }
};

/// What a turn does at the end of a rolled lap.
enum class Lap : std::uint8_t { unfinished, again, last };

/// Threads that can stand in for each other.
struct Role {
    Code code;
    std::vector<ThreadId> members = {};
    bool is_joined = false;
    /// No goal of another thread needs these threads to have run.
    bool only_reads = false;
    /// Who can still create one of them, at first or second hand.
    std::vector<Reach> creators = {};

    /// The registers whose last values matter to a thread that joins one of these.
    std::vector<LiveRegister> results = {};
    /// From this step on, such a thread finds no race with a selected access.
    StepId races_until = 0;
    /// If not 0: once this register is 1, it stays so and the thread finds no such race.
    Register immunity = 0;
    /// From this step on, it creates no thread.
    StepId creates_until = 0;

    /// By step, where a thread can pause or park: the registers that it may still read.
    std::vector<Range> live = {};
    std::vector<LiveRegister> live_registers = {};
    /// By step: the earliest step that a thread there may still run, or run again.
    std::vector<StepId> floor = {};
    /// The last step at which the role keeps each place readable, in rising order.
    std::vector<std::pair<StepId, Place>> expiries = {};

    /// In order. The search runs only the first lap of each, any number of times.
    std::vector<Repeat> repeats = {};

    bool is_left_out_locker() const {
        return only_reads &&
               std::ranges::count(code.instructions, Opcode::lock, &Instruction::opcode) > 0;
    }
    /// Whether a stutter leads back to this step, and none to before it from here on.
    bool begins_wait(StepId step) const {
        return floor[step] == step && step + 1 < floor.size() && floor[step + 1] == step;
    }
    /// The repeat that a step is in, or null.
    const Repeat* repeat_at(StepId step) const {
        const auto found = std::ranges::upper_bound(repeats, step, {}, &Repeat::end);
        return found != repeats.end() && found->first <= step ? &*found : nullptr;
    }
};

/// Reductions that keep all of a problem's executions, but may add some.
struct Relaxation {
    bool rolls = false;
    bool swaps_ids = false;
    bool merges_clocks = false;
    /// By thread: it may be left out like a reader even if it takes mutexes.
    std::vector<bool> may_leave_out;
    /// If not empty, an earlier search has ruled out races with all other marks.
    std::set<Place> doubtful_marks;
};

struct Program {
    /// Throws TooLarge.
    Program(const Problem& source, const Reductions& allowed, const Relaxation& relaxation);

    const Problem& problem;
    Reductions reductions;
    Values values;
    std::vector<Role> roles;
    /// By thread.
    std::vector<RoleId> role_of;
    /// By place.
    std::vector<Word> initial;
    std::vector<std::vector<Reach>> readers;
    /// A mark is a ghost that says which accesses conflict with the selected one.
    std::vector<bool> is_mark;
    bool leaves_out_lockers = false;
    /// See `IdSymmetry`.
    bool swaps_ids = false;
    Plots plots;
    /// See `Clocks`.
    bool merges_clocks;
    /// The search may come to goals that the problem cannot reach, since it rolls loops, leaves out
    /// readers that lock, or swaps ids.
    bool is_relaxed = false;

    /// Such a place holds one more than the role of the thread that has locked it, or 0.
    bool is_mutex(Place place) const { return place - problem.cells.size() < problem.mutex_count; }
};

/// Fills in `live`, `live_registers` and `floor`, and returns the `take` instructions whose values
/// matter. Throws TooLarge.
std::vector<const Instruction*> find_live_registers(Role& role, bool by_arm);

/// Fills in `races_until`, `immunity` and `creates_until`.
void find_immunity(Role& role);

/// Needs the live registers.
std::vector<Repeat> find_repeats(const Role& role);

/// Leaves one reach for each role, the furthest.
void merge_reaches(std::vector<Reach>& reaches);

}  // namespace plait::search
