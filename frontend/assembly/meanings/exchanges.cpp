#include <optional>

#include "frontend/assembly/meanings/meanings.hpp"

namespace plait::frontend::x86 {
namespace {

/// With memory it is locked even without the prefix.
void swap(Machine& machine, const MachineInstruction& in) {
    const bool is_memory_last = in.arguments[1].kind == Argument::Kind::in_memory;
    const Argument& target = in.arguments[is_memory_last ? 1 : 0];
    const Argument& source = in.arguments[is_memory_last ? 0 : 1];
    if (target.kind == Argument::Kind::in_register) {
        const Contents old = machine.fetch(target);
        machine.put(target, machine.fetch(source));
        machine.put(source, old);
        return;
    }
    const Word value = machine.read(source);
    machine.write(source, machine.modify(target, true, [&](Word) { return value; },
                                         {{PLAIT_EXCHANGE, value}}));
}

void exchange_and_add(Machine& machine, const MachineInstruction& in) {
    const Argument& target = in.arguments[0];
    const Word amount = machine.read(in.arguments[1]);
    const Word old = machine.modify(target, in.is_locked, [&](Word x) { return x + amount; },
                                    {{PLAIT_FETCH_ADD, amount}});
    // A register that is both arguments keeps the sum.
    if (target.kind == Argument::Kind::in_memory || target.base != in.arguments[1].base) {
        machine.write(in.arguments[1], old);
    }
    machine.write(addition_flags(old, amount, old + amount, machine.number(1, 0)));
}

void compare_and_swap(Machine& machine, const MachineInstruction& in) {
    const Argument& target = in.arguments[0];
    const Register accumulator{rax, target.width};
    const Word expected = machine.read(accumulator);
    const auto [succeeded, found] =
        machine.compare_exchange(target, in.is_locked, expected, machine.read(in.arguments[1]));
    if (target.kind == Argument::Kind::in_memory || target.base != accumulator) {
        machine.write(accumulator, found, ~succeeded);
    }
    Flags flags = subtraction_flags(expected, found, expected - found, machine.number(1, 0));
    flags[zero] = succeeded;
    machine.write(flags);
}

template <unsigned half>
void compare_and_swap_pair(Machine& machine, const MachineInstruction& in) {
    Registers& registers = machine.registers();
    const auto is_copy = [&](unsigned copy, unsigned original) {
        return registers.get({copy, half}).value.value() ==
               registers.get({original, half}).value.value();
    };
    // Replacing a value by itself is the usual wide load. Any value will do, even an undefined one.
    Word is_defined = machine.number(1, 1);
    if (is_copy(rcx, rdx) && is_copy(rbx, rax)) {
        for (const unsigned number : {rax, rcx, rdx, rbx}) {
            is_defined = is_defined & registers.get({number, half}).is_known();
        }
    }
    const bool is_load = is_defined.value().is(0);
    const auto read_pair = [&](unsigned high, unsigned low) {
        if (is_load) {
            return machine.number(2 * half, 0);
        }
        const Word upper = machine.read(Register{high, half});
        return concatenate(upper, machine.read(Register{low, half}));
    };
    const Word expected = read_pair(rdx, rax);
    const auto [succeeded, found] =
        machine.compare_exchange(in.arguments[0], in.is_locked, expected, read_pair(rcx, rbx));
    const Word is_loaded = is_load ? succeeded.like(1) : ~succeeded;
    machine.write(Register{rax, half}, found.lower_half(), is_loaded);
    machine.write(Register{rdx, half}, found.upper_half(), is_loaded);
    machine.write(zero, is_load ? std::nullopt : std::optional(succeeded));
}

}  // namespace

Meanings exchange_meanings() {
    constexpr auto lockable = Meaning::Lock::allowed;
    return {{"xchg", 2, swap, lockable},
            {"xadd", 2, exchange_and_add, lockable},
            {"cmpxchg", 2, compare_and_swap, lockable},
            {"cmpxchg8b", 1, compare_and_swap_pair<32>, lockable},
            {"cmpxchg16b", 1, compare_and_swap_pair<64>, lockable}};
}

}  // namespace plait::frontend::x86
