#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "encoder/problem/problem.hpp"
#include "search/types.hpp"

namespace plait::search {

/// 0 stands for none. A thread's first registers are the cells that it has to itself.
using Register = std::uint32_t;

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

    // The target is a shared variable.
    load,
    store,  // from: the value and the condition
    issue,  // a store that goes to the buffer
    lock,
    unlock,
    arrive,
    leave,   // amount: how many fill the round
    touch,   // an access that may race; amount: 1 if it writes
    reset,   // a store that comes before an iteration is run again
    forget,  // a store to a block that is freed, which nobody may notice

    // Only for `Clocks`, if `from` is 1. The amount is one of the thread's own clocks.
    learn,   // that clock learns what the shared variable carries
    teach,   // the shared variable learns what that clock knows
    lose,    // the shared variable carries nothing any more
    mark,    // an access that sets this mark
    check,   // an access that conflicts with those that set it
    recall,  // that clock learns from the thread's clock `target`, which is no shared variable

    // For the history. The amount is one of the code's weak steps.
    pick,  // begins an access, and chooses its store; the target is the location's shared variable
    weak,  // from: whether it writes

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
    guess,  // which way the test of a budget goes
};

enum class OpcodeGroup : std::uint8_t {
    /// It only sets a register.
    computation,
    /// Its target is a shared variable that states hold, or that stands for a race goal.
    shared,
    /// For `Clocks`: its target is a carrier, a mark, or one of the thread's own clocks.
    carrier,
    mark,
    own_clock,
    /// It acts on the history.
    history,
    /// Its target is a thread.
    thread,
    /// It has no target, and waits or chooses.
    control,
};

constexpr OpcodeGroup group_of(Opcode opcode) {
    switch (opcode) {
        case Opcode::copy:
        case Opcode::select:
        case Opcode::equal:
        case Opcode::add:
        case Opcode::bit_and:
        case Opcode::bit_or:
        case Opcode::bit_xor:
        case Opcode::unsigned_less:
        case Opcode::truncate:
        case Opcode::evaluate: return OpcodeGroup::computation;
        case Opcode::load:
        case Opcode::store:
        case Opcode::issue:
        case Opcode::lock:
        case Opcode::unlock:
        case Opcode::arrive:
        case Opcode::leave:
        case Opcode::touch:
        case Opcode::forget:
        case Opcode::reset: return OpcodeGroup::shared;
        case Opcode::learn:
        case Opcode::teach:
        case Opcode::lose: return OpcodeGroup::carrier;
        case Opcode::mark:
        case Opcode::check: return OpcodeGroup::mark;
        case Opcode::recall: return OpcodeGroup::own_clock;
        case Opcode::pick:
        case Opcode::weak: return OpcodeGroup::history;
        case Opcode::give:
        case Opcode::create:
        case Opcode::await:
        case Opcode::take: return OpcodeGroup::thread;
        case Opcode::require:
        case Opcode::drain:
        case Opcode::choose:
        case Opcode::choose_spurious:
        case Opcode::guess:
        case Opcode::choose_selection: return OpcodeGroup::control;
    }
    return OpcodeGroup::control;
}

constexpr bool is_one_of(Opcode opcode, std::initializer_list<Opcode> opcodes) {
    return std::ranges::find(opcodes, opcode) != opcodes.end();
}

constexpr bool targets_variable(Opcode opcode) {
    switch (group_of(opcode)) {
        case OpcodeGroup::shared:
        case OpcodeGroup::carrier:
        case OpcodeGroup::mark: return true;
        case OpcodeGroup::computation:
        case OpcodeGroup::own_clock:
        case OpcodeGroup::history:
        case OpcodeGroup::thread:
        case OpcodeGroup::control: return false;
    }
    return false;
}

/// Whether a move may leave another value in the target. A `reset` is part of no move.
constexpr bool changes_target(Opcode opcode) {
    return group_of(opcode) == OpcodeGroup::shared &&
           !is_one_of(opcode, {Opcode::load, Opcode::leave, Opcode::touch, Opcode::reset});
}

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

}  // namespace plait::search
