#include <optional>

#include "frontend/assembly/meanings/meanings.hpp"

namespace plait::frontend::x86 {
namespace {

/// `xor`, `sub` and `sbb` of a register with itself do not depend on what it holds.
void forget_if_cancelled(Machine& machine, const MachineInstruction& in) {
    const auto is_register = [&](unsigned index) {
        return in.arguments[index].kind == Argument::Kind::in_register;
    };
    if (is_register(0) && is_register(1) && in.arguments[0].base == in.arguments[1].base) {
        machine.write(in.arguments[0], machine.number(in.arguments[0].width, 0));
    }
}

/// Nor does `and` depend on the bytes that its mask clears, as after `setz %al`.
void forget_if_masked(Machine& machine, const Argument& target, Word mask) {
    if (target.kind != Argument::Kind::in_register || !mask.value().is_constant()) {
        return;
    }
    Contents contents = machine.fetch(target);
    for (unsigned byte = 0; byte < contents.known.size(); ++byte) {
        contents.known[byte] = contents.known[byte] | (mask >> 8 * byte).resize(8).equals(0);
    }
    machine.put(target, contents);
}

template <plait_operator op>
Flags add_or_subtract(Machine& machine, const MachineInstruction& in, Word right, Word carry_in) {
    const Word amount = right + carry_in.resize(right.width());
    const Word left = machine.modify(
        in.arguments[0], in.is_locked, [&](Word old) { return old.apply(op, amount); },
        {{op == PLAIT_ADD ? PLAIT_FETCH_ADD : PLAIT_FETCH_SUB, amount}});
    return (op == PLAIT_ADD ? addition_flags : subtraction_flags)(left, right,
                                                                  left.apply(op, amount), carry_in);
}

template <plait_operator op, bool takes_carry>
void additive(Machine& machine, const MachineInstruction& in) {
    if (op == PLAIT_SUB) {
        forget_if_cancelled(machine, in);
    }
    const Word carry_in = takes_carry ? machine.read(carry) : machine.number(1, 0);
    machine.write(add_or_subtract<op>(machine, in, machine.read(in.arguments[1]), carry_in));
}

template <plait_operator op>
void step_by_one(Machine& machine, const MachineInstruction& in) {
    const Contents kept = machine.registers().flag(carry);
    machine.write(add_or_subtract<op>(machine, in, machine.number(in.arguments[0].width, 1),
                                      machine.number(1, 0)));
    machine.registers().flag(carry) = kept;
}

void compare(Machine& machine, const MachineInstruction& in) {
    const Word left = machine.read(in.arguments[0]);
    const Word right = machine.read(in.arguments[1]);
    Flags flags = subtraction_flags(left, right, left - right, machine.number(1, 0));
    // The solver need not go through the difference.
    flags[zero] = left.equals(right);
    machine.write(flags);
}

void negate(Machine& machine, const MachineInstruction& in) {
    const Word old = machine.modify(in.arguments[0], in.is_locked, [](Word x) { return -x; });
    machine.write(subtraction_flags(old.like(0), old, -old, machine.number(1, 0)));
}

template <plait_operator op, plait_update update>
void logic(Machine& machine, const MachineInstruction& in) {
    if (op == PLAIT_XOR) {
        forget_if_cancelled(machine, in);
    }
    const Word right = machine.read(in.arguments[1]);
    if (op == PLAIT_AND) {
        forget_if_masked(machine, in.arguments[0], right);
    }
    const auto change = [&](Word old) { return old.apply(op, right); };
    machine.write(logic_flags(
        change(machine.modify(in.arguments[0], in.is_locked, change, {{update, right}}))));
}

void test(Machine& machine, const MachineInstruction& in) {
    const Word left = machine.read(in.arguments[0]);
    const Word right = machine.read(in.arguments[1]);
    machine.write(logic_flags(left.value() == right.value() ? left : left & right));
}

void complement(Machine& machine, const MachineInstruction& in) {
    machine.modify(in.arguments[0], in.is_locked, [](Word old) { return ~old; },
                   {{PLAIT_FETCH_XOR, machine.number(in.arguments[0].width, ~Bits{0})}});
}

Word full_product(Word left, Word right, bool is_signed) {
    const Word wide = left.resize(2 * left.width(), is_signed);
    return wide * right.resize(wide.width(), is_signed);
}

Word fits_in_half(Word wide, bool is_signed) {
    return wide.lower_half().resize(wide.width(), is_signed).equals(wide);
}

void write_product_flags(Machine& machine, Word product, bool is_signed) {
    Flags flags;
    flags[carry] = flags[overflow] = ~fits_in_half(product, is_signed);
    machine.write(flags);
}

template <bool is_signed>
void multiply_wide(Machine& machine, const MachineInstruction& in) {
    const Word right = machine.read(in.arguments[0]);
    const Register accumulator{rax, right.width()};
    const Word product = full_product(machine.read(accumulator), right, is_signed);
    machine.write(accumulator, product.lower_half());
    machine.write(upper_register(right.width()), product.upper_half());
    write_product_flags(machine, product, is_signed);
}

/// The factors are the last two arguments.
void multiply(Machine& machine, const MachineInstruction& in) {
    const Word left = machine.read(in.arguments[in.arguments.size() - 2]);
    const Word right = machine.read(in.arguments.back());
    machine.write(in.arguments[0], left * right);
    write_product_flags(machine, full_product(left, right, true), true);
}

void multiply_without_flags(Machine& machine, const MachineInstruction& in) {
    const Word right = machine.read(in.arguments[2]);
    const Word product = full_product(machine.read(Register{rdx, right.width()}), right, false);
    machine.write(in.arguments[1], product.lower_half());
    machine.write(in.arguments[0], product.upper_half());
}

template <bool is_signed>
void divide(Machine& machine, const MachineInstruction& in) {
    const Word divisor = machine.read(in.arguments[0]);
    const Register low{rax, divisor.width()};
    const Register high = upper_register(divisor.width());
    const Word upper = machine.read(high);
    const Word dividend = concatenate(upper, machine.read(low));
    const Word wide = divisor.resize(dividend.width(), is_signed);
    Builder& builder = machine.builder();
    const Word quotient(builder, builder.checked_binary(is_signed ? PLAIT_SDIV : PLAIT_UDIV,
                                                        dividend.value(), wide.value()));
    builder.fail_if((~fits_in_half(quotient, is_signed)).value(), PLAIT_FAIL_CRASH,
                    "division overflows: the quotient does not fit its register");
    machine.write(low, quotient.lower_half());
    machine.write(high, dividend.apply(is_signed ? PLAIT_SREM : PLAIT_UREM, wide).lower_half());
    machine.write(Flags{});
}

}  // namespace

Meanings arithmetic_meanings() {
    constexpr auto lockable = Meaning::Lock::allowed;
    return {{"add", 2, additive<PLAIT_ADD, false>, lockable},
            {"adc", 2, additive<PLAIT_ADD, true>, lockable},
            {"sub", 2, additive<PLAIT_SUB, false>, lockable},
            {"sbb", 2, additive<PLAIT_SUB, true>, lockable},
            {"inc", 1, step_by_one<PLAIT_ADD>, lockable},
            {"dec", 1, step_by_one<PLAIT_SUB>, lockable},
            {"neg", 1, negate, lockable},
            {"and", 2, logic<PLAIT_AND, PLAIT_FETCH_AND>, lockable},
            {"or", 2, logic<PLAIT_OR, PLAIT_FETCH_OR>, lockable},
            {"xor", 2, logic<PLAIT_XOR, PLAIT_FETCH_XOR>, lockable},
            {"not", 1, complement, lockable},
            {"cmp", 2, compare},
            {"test", 2, test},
            {"mul", 1, multiply_wide<false>},
            {"imul", 1, multiply_wide<true>},
            {"imul", 2, multiply},
            {"imul", 3, multiply},
            {"mulx", 3, multiply_without_flags},
            {"div", 1, divide<false>},
            {"idiv", 1, divide<true>}};
}

}  // namespace plait::frontend::x86
