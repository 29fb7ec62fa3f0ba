#include "frontend/assembly/instruction.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include <array>
#include <map>
#include <tuple>

#include "frontend/assembly/flags.hpp"

namespace plait::frontend::x86 {

using llvm::StringRef;

namespace {

constexpr std::string_view symbol_prefix = "__plait_operand_";

/// A register, a scaled register, a number or a symbol.
bool add_term(StringRef term, bool is_negative, Argument& argument) {
    if (std::uint64_t number = 0; !term.getAsInteger(10, number)) {
        argument.number += is_negative ? -number : number;
        return true;
    }
    if (is_negative) {
        return false;
    }
    if (const auto [scale, index] = term.split('*'); !index.empty()) {
        argument.index = find_register(index);
        return argument.index && !scale.getAsInteger(10, argument.scale);
    }
    if (const std::optional<Register> part = find_register(term)) {
        (argument.base ? argument.index : argument.base) = part;
        return true;
    }
    argument.operand = operand_of_symbol(term);
    return argument.operand.has_value();
}

bool add_sum(StringRef text, Argument& argument) {
    // Relative to the next instruction, a symbol means itself.
    const bool needs_symbol = text.consume_front("rip");
    for (text = text.trim(); !text.empty();) {
        const bool is_negative = text.consume_front("-");
        text = text.ltrim("+ ");
        const StringRef term = text.substr(0, text.find_first_of("+-"));
        if (!add_term(term.trim(), is_negative, argument)) {
            return false;
        }
        text = text.drop_front(term.size());
    }
    return !needs_symbol || argument.operand;
}

std::optional<Argument> decode_argument(StringRef text) {
    Argument argument;
    if (const std::optional<Register> part = find_register(text)) {
        return Argument{.kind = Argument::Kind::in_register, .width = part->width, .base = part};
    }
    if (text.consume_back("]")) {
        const auto [front, sum] = text.split('[');
        argument.kind = Argument::Kind::in_memory;
        argument.width = llvm::StringSwitch<unsigned>(front.split(' ').first)
                             .Case("byte", 8)
                             .Case("word", 16)
                             .Case("dword", 32)
                             .Case("qword", 64)
                             .Case("xmmword", 128)
                             .Default(0);
        argument.is_in_fs = front.ends_with("fs:");
        if (front.ends_with("gs:")) {
            return std::nullopt;
        }
        text = sum;
    }
    text.consume_front("offset ");
    return add_sum(text, argument) ? std::optional(argument) : std::nullopt;
}

/// Branch hints and hints for lock elision change nothing.
bool take_prefix(StringRef word, MachineInstruction& instruction) {
    instruction.is_locked |= word == "lock";
    instruction.is_repeated |= word == "rep";
    if (word == "repne") {
        instruction.obstacle = "the prefix `repne` is not modelled";
    }
    return llvm::is_contained({"lock", "rep", "repne", "xacquire", "xrelease", "cs", "ds"}, word);
}

}  // namespace

std::string name_of(Register part) {
    static constexpr std::array<std::string_view, r8> stems{"ax", "cx", "dx", "bx",
                                                            "sp", "bp", "si", "di"};
    if (part.shift != 0) {
        return part.number <= rbx ? std::string{stems.at(part.number)[0], 'h'} : "";
    }
    const bool is_numbered = part.number >= r8;
    std::string stem(is_numbered ? "r" + std::to_string(part.number) : stems.at(part.number));
    switch (part.width) {
        case 8: return is_numbered ? stem + "b" : stem.substr(0, part.number <= rbx ? 1 : 2) + "l";
        case 16: return is_numbered ? stem + "w" : stem;
        case 32: return is_numbered ? stem + "d" : "e" + stem;
        case 64: return is_numbered ? stem : "r" + stem;
        default: return "";
    }
}

std::optional<Register> find_register(std::string_view name) {
    static const auto by_name = [] {
        std::map<std::string, Register> all;
        for (unsigned number = 0; number < register_count; ++number) {
            for (const Register part :
                 {Register{number, 8}, Register{number, 8, 8}, Register{number, 16},
                  Register{number, 32}, Register{number, 64}}) {
                all.emplace(name_of(part), part);
            }
        }
        all.erase("");
        return all;
    }();
    const auto found = by_name.find(StringRef(name).lower());
    return found != by_name.end() ? std::optional(found->second) : std::nullopt;
}

std::string operand_symbol(unsigned operand) {
    return std::string(symbol_prefix) + std::to_string(operand);
}

std::optional<unsigned> operand_of_symbol(std::string_view symbol) {
    StringRef digits = symbol;
    unsigned operand = 0;
    return digits.consume_front(symbol_prefix) && !digits.getAsInteger(10, operand)
               ? std::optional(operand)
               : std::nullopt;
}

std::string MachineInstruction::name() const {
    return condition.empty() ? mnemonic : mnemonic.substr(0, mnemonic.size() - 2) + condition;
}

bool decode(std::string_view line, MachineInstruction& instruction) {
    auto [word, rest] = llvm::getToken(line);
    while (take_prefix(word, instruction)) {
        std::tie(word, rest) = llvm::getToken(rest);
    }
    if (word.empty()) {
        return false;
    }
    instruction.mnemonic = word;
    for (const StringRef family : {"set", "cmov", "j"}) {
        if (StringRef condition = word;
            condition.consume_front(family) && is_condition(condition)) {
            instruction.mnemonic = family.str() + "cc";
            instruction.condition = condition;
        }
    }
    if (!instruction.target.empty() || !instruction.obstacle.empty() || rest.trim().empty()) {
        return true;
    }
    std::vector<Argument>& arguments = instruction.arguments;
    for (const StringRef text : llvm::split(rest, ',')) {
        std::optional<Argument> argument = decode_argument(text.trim());
        if (!argument) {
            instruction.obstacle = "`" + word.str() + "` uses `" + text.trim().str() +
                                   "`, but only general-purpose registers, numbers and the "
                                   "statement's operands are modelled";
            break;
        }
        if (argument->kind == Argument::Kind::immediate) {
            argument->width = arguments.empty() ? 64 : arguments[0].width;
        }
        arguments.push_back(*argument);
    }
    return true;
}

}  // namespace plait::frontend::x86
