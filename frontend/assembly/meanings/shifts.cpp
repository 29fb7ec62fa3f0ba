#include <algorithm>
#include <initializer_list>
#include <vector>

#include "frontend/assembly/meanings/meanings.hpp"

namespace plait::frontend::x86 {
namespace {

/// Narrower values are shifted at 32 bits, since their counts go up to 31 too.
unsigned working_width(unsigned width) {
    return std::max(width, 32U);
}

/// The argument at `position`, or 1 if there is none.
Word count_of(Machine& machine, const MachineInstruction& in, unsigned position) {
    const unsigned width = working_width(in.arguments[0].width);
    if (position == in.arguments.size()) {
        return machine.number(width, 1);
    }
    return machine.read(in.arguments[position]).resize(width) & (width - 1);
}

Word shifted(plait_operator op, Word value, Word count) {
    return value.resize(count.width(), op == PLAIT_ASHR).apply(op, count).resize(value.width());
}

/// The bit that a shift by a count from 1 to the width moves out last.
Word last_bit_out(plait_operator op, Word value, Word count) {
    const Word before = shifted(op, value, (count - 1) & (count.width() - 1));
    return op == PLAIT_SHL ? before.sign() : before.bit(0);
}

/// A count of 0 changes no flag, and only a count of 1 defines the overflow flag.
void write_shift_flags(Machine& machine, Word count, const Flags& flags, Word has_carry,
                       std::initializer_list<Flag> changed = {carry, parity, adjust, zero, sign,
                                                              overflow}) {
    const Word is_idle = count.equals(0);
    const Word no = machine.number(1, 0);
    for (const Flag name : changed) {
        Contents next{flags[name].value_or(no), {no.like(flags[name] ? 1 : 0)}};
        if (name == carry || name == overflow) {
            next.known[0] = name == carry ? has_carry : count.equals(1);
        }
        Contents& flag = machine.registers().flag(name);
        flag = select(is_idle, flag, next);
    }
}

template <plait_operator op>
void shift(Machine& machine, const MachineInstruction& in) {
    const Word count = count_of(machine, in, 1);
    const Word old = machine.read(in.arguments[0]);
    const Word result = shifted(op, old, count);
    machine.write(in.arguments[0], result);
    Flags flags = result_flags(result);
    flags[carry] = last_bit_out(op, old, count);
    flags[overflow] = (old ^ result).sign();
    const bool always_carries = op == PLAIT_ASHR || old.width() == count.width();
    write_shift_flags(machine, count, flags,
                      always_carries ? machine.number(1, 1) : count.below(old.width()));
}

template <plait_operator op>
void shift_without_flags(Machine& machine, const MachineInstruction& in) {
    const Word count = count_of(machine, in, 2);
    machine.write(in.arguments[0], shifted(op, machine.read(in.arguments[1]), count));
}

template <plait_operator op>
void shift_double(Machine& machine, const MachineInstruction& in) {
    const Word count = count_of(machine, in, 2);
    const Word old = machine.read(in.arguments[0]);
    const Word filler = machine.read(in.arguments[1]);
    if (old.width() < count.width()) {
        machine.refuse_unless(count.below(old.width() + 1),
                              "a double shift by more than its width is undefined");
    }
    const Word result = op == PLAIT_SHL ? (concatenate(old, filler) << count).upper_half()
                                        : (concatenate(filler, old) >> count).lower_half();
    machine.write(in.arguments[0], result);
    Flags flags = result_flags(result);
    flags[carry] = last_bit_out(op, old, count);
    flags[overflow] = (old ^ result).sign();
    write_shift_flags(machine, count, flags, machine.number(1, 1));
}

Word rotated(plait_operator op, Word value, Word count) {
    const Word forward = count.resize(value.width()) & (value.width() - 1);
    const Word moved = value.apply(op, forward);
    return moved |
           value.apply(op == PLAIT_SHL ? PLAIT_LSHR : PLAIT_SHL, -forward & (value.width() - 1));
}

void write_rotation_flags(Machine& machine, Word count, Word old, Word result, Word carry_out) {
    Flags flags;
    flags[carry] = carry_out;
    flags[overflow] = (old ^ result).sign();
    write_shift_flags(machine, count, flags, machine.number(1, 1), {carry, overflow});
}

/// This only moves bits, so they may be undefined, as in the mark of a request to Valgrind.
template <plait_operator op>
void rotate_plainly(Machine& machine, const MachineInstruction& in) {
    const Word count = count_of(machine, in, 1);
    const Contents old = machine.fetch(in.arguments[0]);
    const Word is_known = old.is_known();
    const Word result = rotated(op, old.value, count);
    machine.put(in.arguments[0], {result, std::vector(old.known.size(), is_known)});
    write_rotation_flags(machine, count, old.value, result,
                         op == PLAIT_SHL ? result.bit(0) : result.sign());
    for (const Flag name : {carry, overflow}) {
        Word& known = machine.registers().flag(name).known[0];
        known = known & is_known;
    }
}

template <plait_operator op>
void rotate_through_carry(Machine& machine, const MachineInstruction& in) {
    const Word count = count_of(machine, in, 1);
    const Word old = machine.read(in.arguments[0]);
    const unsigned length = old.width() + 1;
    const Word ring = concatenate(machine.read(carry).resize(old.width()), old);
    const Word steps = count.apply(PLAIT_UREM, count.like(length));
    const Word up = op == PLAIT_SHL ? steps : count.like(length) - steps;
    const Word moved = ring << up;
    const Word turned = moved | (ring >> (count.like(length) - up));
    const Word result = turned.lower_half();
    machine.write(in.arguments[0], result);
    write_rotation_flags(machine, count, old, result, turned.bit(old.width()));
}

void rotate_without_flags(Machine& machine, const MachineInstruction& in) {
    const Word count = count_of(machine, in, 2);
    machine.write(in.arguments[0], rotated(PLAIT_LSHR, machine.read(in.arguments[1]), count));
}

}  // namespace

Meanings shift_meanings() {
    Meanings meanings{
        {"shld", 3, shift_double<PLAIT_SHL>},         {"shrd", 3, shift_double<PLAIT_LSHR>},
        {"shlx", 3, shift_without_flags<PLAIT_SHL>},  {"shrx", 3, shift_without_flags<PLAIT_LSHR>},
        {"sarx", 3, shift_without_flags<PLAIT_ASHR>}, {"rorx", 3, rotate_without_flags}};
    for (const unsigned count : {1, 2}) {
        meanings.insert(meanings.end(), {{"shl", count, shift<PLAIT_SHL>},
                                         {"shr", count, shift<PLAIT_LSHR>},
                                         {"sar", count, shift<PLAIT_ASHR>},
                                         {"rol", count, rotate_plainly<PLAIT_SHL>},
                                         {"ror", count, rotate_plainly<PLAIT_LSHR>},
                                         {"rcl", count, rotate_through_carry<PLAIT_SHL>},
                                         {"rcr", count, rotate_through_carry<PLAIT_LSHR>}});
    }
    return meanings;
}

}  // namespace plait::frontend::x86
