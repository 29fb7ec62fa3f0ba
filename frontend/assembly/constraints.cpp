#include "frontend/assembly/constraints.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bitset>

#include "frontend/assembly/flags.hpp"
#include "frontend/assembly/instruction.hpp"

namespace plait::frontend {
namespace x86 {

using llvm::StringRef;

namespace {

using RegisterSet = std::bitset<register_count>;

/// The first alternative, without its modifiers.
StringRef letters_of(StringRef constraint) {
    return constraint.split(',').first.ltrim("=+&%*?");
}

bool has_any(StringRef letters, StringRef wanted) {
    return letters.find_first_of(wanted) != StringRef::npos;
}

bool takes_number(char letter, std::int64_t number) {
    switch (letter) {
        case 'I': return llvm::isUInt<5>(number);
        case 'J': return llvm::isUInt<6>(number);
        case 'K': return llvm::isInt<8>(number);
        case 'L': return number == 0xff || number == 0xffff || number == 0xffffffff;
        case 'M': return llvm::isUInt<2>(number);
        case 'N': return llvm::isUInt<8>(number);
        case 'O': return llvm::isUInt<7>(number);
        case 'e': return llvm::isInt<32>(number);
        case 'Z': return llvm::isUInt<32>(number);
        default: return StringRef("ingX").contains(letter);
    }
}

RegisterSet registers_for(StringRef letters) {
    RegisterSet allowed;
    if (letters.consume_front("{")) {
        if (const std::optional<Register> named = find_register(letters.rtrim('}').ltrim('%'))) {
            allowed.set(named->number);
        }
        return allowed;
    }
    for (const char letter : letters) {
        // In the order of the registers' numbers.
        if (const std::size_t number = StringRef("acdb  SD").find(letter);
            number != StringRef::npos) {
            allowed.set(number);
        } else if (letter == 'Q') {
            allowed |= low_bits(rbx + 1);
        } else if (StringRef("rqRlgpX").contains(letter)) {
            allowed.set();
        }
    }
    return allowed.reset(rsp);
}

/// The registers that the text names or that the statement declares it changes.
RegisterSet reserved_registers(const AssemblyStatement& statement) {
    const std::string text = statement.text + " " + llvm::join(statement.clobbers, " ");
    RegisterSet reserved;
    for (StringRef rest = text; !rest.empty(); rest = rest.drop_until(llvm::isAlnum)) {
        const StringRef name = rest.take_while(llvm::isAlnum);
        if (const std::optional<Register> part = find_register(name)) {
            reserved.set(part->number);
        }
        rest = rest.drop_front(name.size());
    }
    return reserved;
}

Placement classify(const AssemblyOperand& operand, Compiler compiler) {
    using Kind = Placement::Kind;
    const StringRef letters = letters_of(operand.constraint);
    if (letters == "!i") {
        return {Kind::label};
    }
    if (StringRef condition = letters.trim("{}"); condition.consume_front("@cc")) {
        if (!is_condition(condition)) {
            throw NotModelled("the constraint `" + operand.constraint + "` names no condition");
        }
        return {.kind = Kind::flag, .condition = condition.str()};
    }
    if (unsigned tie = 0; !letters.getAsInteger(10, tie)) {
        return {.width = operand.width, .tie = tie};
    }
    if (is_memory_constraint(operand.constraint)) {
        return {Kind::in_memory};
    }
    if (letters == "A" && operand.width == widest) {
        return {Kind::in_pair};
    }
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, operand.width) || letters.starts_with("Y")) {
        return {Kind::elsewhere};
    }
    const bool has_registers = registers_for(letters).any();
    if (!operand.is_output() && !letters.starts_with("{") && has_any(letters, "IJKLMNOeZingXs")) {
        const auto fits = [&](char letter) {
            return takes_number(letter, signed_number(operand.value));
        };
        if (!has_registers || (operand.value.is_constant() ? llvm::any_of(letters, fits)
                                                           : compiler == Compiler::inlining)) {
            return {Kind::immediate};
        }
    }
    if (!has_registers && (letters == "A" || find_register(letters.trim("{%}")))) {
        throw NotModelled("the constraint `" + operand.constraint + "` is not modelled");
    }
    return {.kind = has_registers ? Kind::in_register : Kind::elsewhere, .width = operand.width};
}

/// Instructions use the lowest registers without naming them, so those are taken last.
unsigned take_register(RegisterSet allowed, RegisterSet& taken) {
    if (allowed.count() > 1) {
        allowed &= ~taken;
    }
    for (unsigned number = register_count; number-- > 0;) {
        if (allowed[number]) {
            taken.set(number);
            return number;
        }
    }
    throw NotModelled("it has more operands than there are registers");
}

void tie_inputs(const AssemblyStatement& statement, Compiler compiler,
                std::vector<Placement>& placements) {
    using Kind = Placement::Kind;
    for (Placement& input : placements) {
        if (input.tie == none) {
            continue;
        }
        if (input.tie >= placements.size() || !statement.operands[input.tie].is_output() ||
            llvm::is_contained({Kind::in_memory, Kind::flag}, placements[input.tie].kind) ||
            (placements[input.tie].kind == Kind::in_register
                 ? !llvm::is_contained({8U, 16U, 32U, 64U}, input.width)
                 : input.width != statement.operands[input.tie].width)) {
            throw NotModelled("an input is tied to an operand that is no register of its size");
        }
        Placement& output = placements[input.tie];
        input.kind = output.kind;
        input.number = output.number;
        if (compiler == Compiler::inlining) {
            input.width = output.width = std::max(input.width, output.width);
        }
    }
}

}  // namespace

std::int64_t signed_number(Value constant) {
    return llvm::SignExtend64(static_cast<std::uint64_t>(constant.bits),
                              std::clamp(constant.width, 1U, 64U));
}

std::vector<Placement> place_operands(const AssemblyStatement& statement, Compiler compiler) {
    std::vector<Placement> placements;
    std::vector<std::pair<std::size_t, RegisterSet>> wishes;
    RegisterSet taken = reserved_registers(statement);
    for (const AssemblyOperand& operand : statement.operands) {
        const Placement& placement = placements.emplace_back(classify(operand, compiler));
        if (placement.kind == Placement::Kind::in_register) {
            wishes.emplace_back(placements.size() - 1,
                                registers_for(letters_of(operand.constraint)));
        } else if (placement.kind == Placement::Kind::in_pair) {
            taken.set(rax).set(rdx);
        }
    }
    std::ranges::sort(wishes, {},
                      [](const auto& wish) { return std::pair(wish.second.count(), wish.first); });
    for (const auto& [operand, allowed] : wishes) {
        placements[operand].number = take_register(allowed, taken);
    }
    tie_inputs(statement, compiler, placements);
    return placements;
}

}  // namespace x86

bool is_memory_constraint(std::string_view constraint) {
    const llvm::StringRef letters = x86::letters_of(constraint);
    return !letters.empty() && letters.ltrim("moV<>").empty();
}

}  // namespace plait::frontend
