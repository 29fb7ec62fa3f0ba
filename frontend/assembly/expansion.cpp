#include "frontend/assembly/expansion.hpp"

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <tuple>

#include "frontend/assembly/instruction.hpp"

namespace plait::frontend::x86 {

using llvm::StringRef;

namespace {

// Each of these gives nothing for a modifier that does not apply.

std::string spell_register(const Placement& placement, char modifier, bool is_intel) {
    Register part{placement.number, placement.width};
    if (const std::size_t size = StringRef("bwkq").find(modifier); size != StringRef::npos) {
        part.width = 8U << size;
    } else if (modifier == 'h') {
        part = {placement.number, 8, 8};
    } else if (modifier != 0 && !StringRef("aVP").contains(modifier)) {
        return "";
    }
    std::string name = name_of(part);
    if (name.empty() || modifier == 'V') {
        return name;
    }
    if (is_intel) {
        return modifier == 'a' ? "[" + name + "]" : name;
    }
    return modifier == 'a' ? "(%" + name + ")" : "%" + name;
}

std::string spell_immediate(unsigned index, Value value, char modifier, bool is_intel) {
    std::string number =
        value.is_constant() ? std::to_string(signed_number(value)) : operand_symbol(index);
    if (modifier == 0 || StringRef("bwkq").contains(modifier)) {
        const char* mark = value.is_constant() ? "" : "offset ";
        return (is_intel ? mark : "$") + number;
    }
    if (modifier == 'n' && value.is_constant()) {
        return std::to_string(signed_number(word(-Bits(signed_number(value)))));
    }
    return StringRef("acpP").contains(modifier) ? number : "";
}

std::string spell_memory(unsigned index, char modifier, bool is_intel) {
    if (modifier == 0 || StringRef("bwkqhH").contains(modifier)) {
        const std::string address = operand_symbol(index) + (modifier == 'H' ? "+8" : "");
        return is_intel ? "[rip+" + address + "]" : address + "(%rip)";
    }
    return modifier == 'P' || modifier == 'p' ? operand_symbol(index) : "";
}

std::string spell_suffix(unsigned width) {
    for (unsigned size = 0; size < 4; ++size) {
        if (width == 8U << size) {
            return {"bwlq"[size]};
        }
    }
    return "";
}

std::string spell_operand(unsigned index, const AssemblyOperand& operand,
                          const Placement& placement, char modifier, bool is_intel) {
    if (modifier == 'z' && !is_intel) {
        return spell_suffix(operand.width);
    }
    switch (placement.kind) {
        case Placement::Kind::in_register: return spell_register(placement, modifier, is_intel);
        case Placement::Kind::in_memory: return spell_memory(index, modifier, is_intel);
        case Placement::Kind::immediate:
            return spell_immediate(index, operand.value, modifier, is_intel);
        case Placement::Kind::label: return operand_symbol(index);
        case Placement::Kind::in_pair:
        case Placement::Kind::flag:
        case Placement::Kind::elsewhere: break;
    }
    return "";
}

/// Takes `0`, `{0:k}` or `{:uid}` from the front of `rest`.
std::string expand_reference(StringRef& rest, const AssemblyStatement& statement,
                             const std::vector<Placement>& placements) {
    StringRef digits;
    StringRef modifier;
    if (rest.consume_front("{")) {
        std::tie(digits, rest) = rest.split('}');
        std::tie(digits, modifier) = digits.split(':');
    } else {
        digits = rest.substr(0, rest.find_first_not_of("0123456789"));
        rest = rest.drop_front(digits.size());
    }
    // Each statement is assembled alone, so any number is unique.
    if (digits.empty() && modifier == "uid") {
        return "0";
    }
    unsigned index = 0;
    if (digits.getAsInteger(10, index) || index >= placements.size() || modifier.size() > 1) {
        throw NotModelled("its text names an operand that it does not have");
    }
    const AssemblyOperand& operand = statement.operands[index];
    std::string text =
        spell_operand(index, operand, placements[index], modifier.empty() ? '\0' : modifier[0],
                      statement.is_intel_syntax);
    if (text.empty()) {
        throw NotModelled("`%" + modifier.str() + digits.str() + "` is not modelled for the " +
                          "constraint `" + operand.constraint + "` and " +
                          std::to_string(operand.width) + " bits");
    }
    return text;
}

}  // namespace

std::string expand_template(const AssemblyStatement& statement,
                            const std::vector<Placement>& placements) {
    std::string text = statement.is_intel_syntax ? ".intel_syntax noprefix\n" : "";
    // Within `$(att$|intel$)`: how many alternatives have been passed.
    std::optional<unsigned> dialect;
    for (StringRef rest = statement.text; !rest.empty();) {
        const bool is_wanted = !dialect || *dialect == (statement.is_intel_syntax ? 1 : 0);
        if (!rest.consume_front("$") || rest.starts_with("$")) {
            text += rest.take_front(is_wanted ? 1 : 0);
            rest = rest.drop_front();
        } else if (rest.consume_front("(")) {
            dialect = 0;
        } else if (rest.consume_front(")")) {
            dialect.reset();
        } else if (!rest.consume_front("|")) {
            text += is_wanted ? expand_reference(rest, statement, placements) : "";
        } else if (dialect) {
            ++*dialect;
        } else {
            text += '|';
        }
    }
    return text;
}

}  // namespace plait::frontend::x86
