#include "frontend/assembly/registers.hpp"

#include <llvm/ADT/STLExtras.h>

#include "frontend/assembly/statements.hpp"

namespace plait::frontend {

using llvm::StringRef;

namespace {

StringRef letters_of(const AssemblyOperand& operand) {
    return StringRef(operand.constraint).ltrim("=+&%");
}

}  // namespace

AssemblyRegisters::AssemblyRegisters(Builder& builder, std::vector<AssemblyOperand>& operands)
    : builder_(builder), operands_(operands) {
    for (AssemblyOperand& input : operands_) {
        if (input.is_output || !input.value) {
            continue;
        }
        // However a compiler loads an `int` that is not negative, the upper half is zero.
        if (input.value->is_constant() && input.value->width == 32 &&
            input.value->bits <= low_bits(31)) {
            input.value = word(input.value->bits);
        }
        // An input that is tied to memory must not become its address.
        AssemblyOperand& holder = holder_of(input);
        holder.value = &holder == &input || !is_memory_constraint(holder.constraint) ? input.value
                                                                                     : std::nullopt;
    }
}

AssemblyOperand& AssemblyRegisters::holder_of(AssemblyOperand& operand) {
    const StringRef letters = letters_of(operand);
    if (unsigned index = 0; !letters.getAsInteger(10, index)) {
        return operands_.at(index);
    }
    return llvm::is_contained({"a", "b", "c", "d", "S", "D"}, letters) ? *fixed(letters) : operand;
}

std::optional<NamedOperand> AssemblyRegisters::named(StringRef text) {
    if (!text.consume_front("%")) {
        return std::nullopt;
    }
    const unsigned modified = width_of_letter(text.take_front(), "bwkq");
    unsigned index = 0;
    if (text.drop_front(modified != 0 ? 1 : 0).getAsInteger(10, index) ||
        index >= operands_.size()) {
        return std::nullopt;
    }
    AssemblyOperand& own = operands_[index];
    AssemblyOperand& holder = holder_of(own);
    const unsigned width = own.width == holder.width ? own.width : 0;
    return NamedOperand{
        &holder, modified != 0 ? modified : width, is_memory_constraint(holder.constraint),
        !own.is_output && letters_of(own).find_first_of("egiIJKLMnNOsXZ") != StringRef::npos};
}

std::optional<NamedOperand> AssemblyRegisters::in_register(StringRef text) {
    const std::optional<NamedOperand> found = named(text);
    return found && !found->in_memory ? found : std::nullopt;
}

AssemblyOperand* AssemblyRegisters::fixed(StringRef letter) {
    // Outputs come first.
    const auto found = llvm::find_if(
        operands_, [&](const AssemblyOperand& operand) { return letters_of(operand) == letter; });
    return found != operands_.end() ? &*found : nullptr;
}

std::optional<Value> AssemblyRegisters::read(const AssemblyOperand* operand, unsigned width) {
    if (operand == nullptr || !operand->value || operand->value->width < width) {
        return std::nullopt;
    }
    return builder_.resize(*operand->value, width);
}

void AssemblyRegisters::write(AssemblyOperand& operand, Value value, Value happens) {
    const std::optional<Value> old = std::exchange(operand.value, value);
    if (operand.width <= value.width) {
        return;
    }
    if (value.width == 32 && happens.is(1)) {
        operand.value = builder_.resize(value, address_width);
    } else if (old && old->width > value.width) {
        Value upper = builder_.binary(PLAIT_AND, *old, ~low_bits(value.width));
        if (value.width == 32) {
            upper = builder_.binary(PLAIT_AND, upper,
                                    builder_.resize(builder_.invert(happens), upper.width, true));
        }
        operand.value = builder_.binary(PLAIT_OR, upper, builder_.resize(value, upper.width));
    }
}

}  // namespace plait::frontend
