#include <bit>
#include <optional>
#include <string_view>
#include <utility>

#include "frontend/assembly/meanings/meanings.hpp"
#include "frontend/common/bit_builtins.hpp"

namespace plait::frontend::x86 {
namespace {

Word by_builtin(Machine& machine, std::string_view name, Word value) {
    Builder& builder = machine.builder();
    return Word(builder, find_bit_builtin(name)(builder, {value.value()})).resize(value.width());
}

Word zeros_below(Machine& machine, Word value) {
    const Word clear = ~value;
    return by_builtin(machine, "popcount", clear & (value - 1));
}

/// The position of the highest set bit plus one, or 0.
Word bit_length(Machine& machine, Word value) {
    for (unsigned run = 1; run < value.width(); run *= 2) {
        value = value | (value >> run);
    }
    return by_builtin(machine, "popcount", value);
}

/// The word that holds the bit, and the bit as a mask. A position in a register is signed, and may
/// lie outside the word in memory that the instruction names.
std::pair<Argument, Word> find_bit(Machine& machine, const MachineInstruction& in) {
    Argument target = in.arguments[0];
    const Word position = machine.read(in.arguments[1]);
    if (target.kind == Argument::Kind::in_memory &&
        in.arguments[1].kind == Argument::Kind::in_register) {
        const Word words = position.apply(PLAIT_ASHR, position.like(std::countr_zero(target.width)))
                               .resize(address_width, true);
        target.offset = (words * words.like(target.width / 8)).value();
    }
    return {target, position.like(1) << (position & (target.width - 1))};
}

void write_bit_flags(Machine& machine, Word old, Word mask) {
    const Contents kept = machine.registers().flag(zero);
    machine.write(Flags{});
    machine.write(carry, ~(old & mask).equals(0));
    machine.registers().flag(zero) = kept;
}

void test_bit(Machine& machine, const MachineInstruction& in) {
    const auto [target, mask] = find_bit(machine, in);
    write_bit_flags(machine, machine.read(target), mask);
}

template <plait_operator op, plait_update update>
void change_bit(Machine& machine, const MachineInstruction& in) {
    const auto [target, mask] = find_bit(machine, in);
    const Word operand = op == PLAIT_AND ? ~mask : mask;
    const Word old = machine.modify(
        target, in.is_locked, [&](Word x) { return x.apply(op, operand); }, {{update, operand}});
    write_bit_flags(machine, old, mask);
}

/// A source of 0 leaves the destination alone, which Linux relies on too.
template <bool is_forward>
void scan_bits(Machine& machine, const MachineInstruction& in) {
    const Word source = machine.read(in.arguments[1]);
    const Word position =
        is_forward ? zeros_below(machine, source) : bit_length(machine, source) - 1;
    Flags flags;
    flags[zero] = source.equals(0);
    const Word is_found = ~*flags[zero];
    machine.registers().set(
        *in.arguments[0].base,
        select(is_found, Contents::of(position), machine.fetch(in.arguments[0])), is_found);
    machine.write(flags);
}

template <bool is_trailing>
void count_zero_bits(Machine& machine, const MachineInstruction& in) {
    const Word source = machine.read(in.arguments[1]);
    const Word count = is_trailing ? zeros_below(machine, source)
                                   : source.like(source.width()) - bit_length(machine, source);
    machine.write(in.arguments[0], count);
    Flags flags;
    flags[carry] = source.equals(0);
    flags[zero] = count.equals(0);
    machine.write(flags);
}

void count_set_bits(Machine& machine, const MachineInstruction& in) {
    const Word source = machine.read(in.arguments[1]);
    machine.write(in.arguments[0], by_builtin(machine, "popcount", source));
    Flags flags;
    flags.fill(machine.number(1, 0));
    flags[zero] = source.equals(0);
    machine.write(flags);
}

/// The source is the last argument.
void swap_bytes(Machine& machine, const MachineInstruction& in) {
    if (in.arguments.size() == 1 && in.arguments[0].width == 16) {
        machine.refuse("`bswap` of 16 bits is undefined");
    }
    machine.write(in.arguments[0], by_builtin(machine, "bswap", machine.read(in.arguments.back())));
}

void write_masked(Machine& machine, const MachineInstruction& in, Word result, Word carry_out) {
    machine.write(in.arguments[0], result);
    Flags flags = logic_flags(result);
    flags[carry] = carry_out;
    flags[parity].reset();
    machine.write(flags);
}

void and_not(Machine& machine, const MachineInstruction& in) {
    const Word mask = ~machine.read(in.arguments[1]);
    write_masked(machine, in, mask & machine.read(in.arguments[2]), machine.number(1, 0));
}

void keep_lowest_bit(Machine& machine, const MachineInstruction& in) {
    const Word source = machine.read(in.arguments[1]);
    const Word is_any = ~source.equals(0);
    write_masked(machine, in, source & -source, is_any);
}

/// Combines the source with one less.
template <plait_operator op>
void around_lowest_bit(Machine& machine, const MachineInstruction& in) {
    const Word source = machine.read(in.arguments[1]);
    const Word is_none = source.equals(0);
    write_masked(machine, in, source.apply(op, source - 1), is_none);
}

}  // namespace

Meanings bit_meanings() {
    constexpr auto lockable = Meaning::Lock::allowed;
    return {{"bt", 2, test_bit},
            {"bts", 2, change_bit<PLAIT_OR, PLAIT_FETCH_OR>, lockable},
            {"btr", 2, change_bit<PLAIT_AND, PLAIT_FETCH_AND>, lockable},
            {"btc", 2, change_bit<PLAIT_XOR, PLAIT_FETCH_XOR>, lockable},
            {"bsf", 2, scan_bits<true>},
            {"bsr", 2, scan_bits<false>},
            {"tzcnt", 2, count_zero_bits<true>},
            {"lzcnt", 2, count_zero_bits<false>},
            {"popcnt", 2, count_set_bits},
            {"bswap", 1, swap_bytes},
            {"movbe", 2, swap_bytes},
            {"andn", 3, and_not},
            {"blsi", 2, keep_lowest_bit},
            {"blsr", 2, around_lowest_bit<PLAIT_AND>},
            {"blsmsk", 2, around_lowest_bit<PLAIT_XOR>}};
}

}  // namespace plait::frontend::x86
