#include <array>
#include <optional>
#include <utility>

#include "frontend/assembly/meanings/meanings.hpp"

namespace plait::frontend::x86 {
namespace {

void move(Machine& machine, const MachineInstruction& in) {
    machine.put(in.arguments[0], machine.fetch(in.arguments[1]));
}

template <bool is_signed>
void move_extended(Machine& machine, const MachineInstruction& in) {
    const Argument& target = in.arguments[0];
    machine.write(target, machine.read(in.arguments[1]).resize(target.width, is_signed));
}

/// It reads its source, and clears the upper half, even if the condition fails.
void move_if(Machine& machine, const MachineInstruction& in) {
    const Contents source = machine.fetch(in.arguments[1]);
    const Word holds = machine.holds(in.condition);
    machine.put(in.arguments[0], select(holds, source, machine.fetch(in.arguments[0])));
}

void set_if(Machine& machine, const MachineInstruction& in) {
    machine.write(in.arguments[0], machine.holds(in.condition).resize(8));
}

void load_address(Machine& machine, const MachineInstruction& in) {
    machine.write(in.arguments[0], machine.address(in.arguments[1], in.arguments[0].width));
}

template <unsigned width>
void widen_accumulator(Machine& machine, const MachineInstruction& /*in*/) {
    machine.write(Register{rax, width}, machine.read(Register{rax, width / 2}).resize(width, true));
}

template <unsigned width>
void spread_sign(Machine& machine, const MachineInstruction& /*in*/) {
    machine.write(Register{rdx, width},
                  machine.read(Register{rax, width}).sign().resize(width, true));
}

void push(Machine& machine, const MachineInstruction& in) {
    if (in.arguments[0].width != 64) {
        machine.refuse("it pushes less than 64 bits");
        return;
    }
    machine.registers().push(machine.fetch(in.arguments[0]));
}

void pop(Machine& machine, const MachineInstruction& in) {
    const std::optional<Contents> top = machine.registers().pop();
    if (!top || in.arguments[0].width != 64) {
        machine.refuse("it pops what it has not pushed");
        return;
    }
    machine.put(in.arguments[0], *top);
}

template <unsigned value>
void set_carry(Machine& machine, const MachineInstruction& /*in*/) {
    machine.write(carry, machine.number(1, value));
}

void invert_carry(Machine& machine, const MachineInstruction& /*in*/) {
    machine.write(carry, ~machine.read(carry));
}

constexpr std::array<std::pair<Flag, unsigned>, 5> bits_of_flags{
    {{carry, 0}, {parity, 2}, {adjust, 4}, {zero, 6}, {sign, 7}}};

void flags_to_byte(Machine& machine, const MachineInstruction& /*in*/) {
    // Bit 1 is always set.
    Word byte = machine.number(8, 2);
    for (const auto& [name, position] : bits_of_flags) {
        byte = byte | (machine.read(name).resize(8) << position);
    }
    machine.write(Register{rax, 8, 8}, byte);
}

void byte_to_flags(Machine& machine, const MachineInstruction& /*in*/) {
    const Word byte = machine.read(Register{rax, 8, 8});
    for (const auto& [name, position] : bits_of_flags) {
        machine.write(name, byte.bit(position));
    }
}

}  // namespace

Meanings move_meanings() {
    return {{"mov", 2, move},
            {"movabs", 2, move},
            {"movzx", 2, move_extended<false>},
            {"movsx", 2, move_extended<true>},
            {"movsxd", 2, move_extended<true>},
            {"cmovcc", 2, move_if},
            {"setcc", 1, set_if},
            {"lea", 2, load_address},
            {"cbw", 0, widen_accumulator<16>},
            {"cwde", 0, widen_accumulator<32>},
            {"cdqe", 0, widen_accumulator<64>},
            {"cwd", 0, spread_sign<16>},
            {"cdq", 0, spread_sign<32>},
            {"cqo", 0, spread_sign<64>},
            {"push", 1, push},
            {"pop", 1, pop},
            {"clc", 0, set_carry<0>},
            {"stc", 0, set_carry<1>},
            {"cmc", 0, invert_carry},
            {"lahf", 0, flags_to_byte},
            {"sahf", 0, byte_to_flags}};
}

}  // namespace plait::frontend::x86
