#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

#include "frontend/assembly/assembly.hpp"

namespace plait::frontend {

/// An operand as an instruction names it.
struct NamedOperand {
    /// For an input that shares a register with an output, that output.
    AssemblyOperand* operand = nullptr;
    /// Of the register that the compiler prints; 0 where compilers differ.
    unsigned width = 0;
    bool in_memory = false;
    /// The compiler may print a number instead, which has no width.
    bool may_be_immediate = false;
};

/// What the operands of one `asm` statement hold. Bits that no operand and no instruction has set
/// are unknown, and using them fails.
class AssemblyRegisters {
public:
    AssemblyRegisters(Builder& builder, std::vector<AssemblyOperand>& operands);

    /// For text such as `%1` or `%k1`.
    std::optional<NamedOperand> named(llvm::StringRef text);
    std::optional<NamedOperand> in_register(llvm::StringRef text);
    /// The operand in the register that a constraint letter such as `a` names, or null.
    AssemblyOperand* fixed(llvm::StringRef letter);

    std::optional<Value> read(const AssemblyOperand* operand, unsigned width);
    /// A write of 32 bits clears the bits above, if the one-bit `happens` is set. A narrower write
    /// keeps them.
    void write(AssemblyOperand& operand, Value value, Value happens = constant(1, 1));

private:
    AssemblyOperand& holder_of(AssemblyOperand& operand);

    Builder& builder_;
    std::vector<AssemblyOperand>& operands_;
};

}  // namespace plait::frontend
