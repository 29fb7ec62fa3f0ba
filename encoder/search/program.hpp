#pragma once

#include <array>
#include <vector>

#include "encoder/problem/problem.hpp"
#include "encoder/reductions.hpp"
#include "encoder/search/word_set.hpp"

/// A problem, compiled for a register machine.
namespace plait::encoder::search {

/// 0 stands for none. A thread's first registers are the cells that it has to itself.
using Register = std::uint32_t;
/// A word that threads share: a cell, a mutex, the arrivals at a round, or a race goal's location.
using Place = std::uint32_t;
using RoleId = std::uint32_t;

/// The problem needs more memory than the search may take.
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
    touch,  // an access that may race; amount: 1 if it writes
    reset,  // a store that comes before an iteration is run again

    // The target is a thread.
    give,  // amount: the register that it starts with this value in
    create,
    await,
    take,  // amount: the register that it ended with this value in

    require,
    drain,
    // The amount is the number of alternatives.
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

/// A role's threads up to a step.
struct Reach {
    RoleId role = 0;
    StepId last = 0;
};

/// Threads that can stand in for each other.
struct Role {
    Code code;
    std::vector<ThreadId> members = {};
    bool is_joined = false;
    /// Nobody can tell what these threads do, or when; and nothing keeps them from ending.
    bool only_reads = false;
    /// Who can still create one of them, at first or second hand.
    std::vector<Reach> creators = {};

    /// The registers whose last values matter to a thread that joins one of these.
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
};

struct Program {
    /// Throws TooLarge.
    Program(const Problem& source, const Reductions& allowed);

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
};

/// Fills in `live`, `live_registers` and `floor`, and returns the `take` instructions whose values
/// matter. Throws TooLarge.
std::vector<const Instruction*> find_live_registers(Role& role);

/// Fills in `races_until`, `immunity` and `creates_until`.
void find_immunity(Role& role);

/// Leaves one reach for each role, the furthest.
void merge_reaches(std::vector<Reach>& reaches);

}  // namespace plait::encoder::search
