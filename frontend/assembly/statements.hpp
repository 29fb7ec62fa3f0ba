// From an assembly template to its instructions.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

#include "frontend/assembly/assembly.hpp"

namespace plait::frontend {

struct AssemblyStatement {
    bool locked = false;
    llvm::StringRef mnemonic;
    llvm::SmallVector<llvm::StringRef> operands;
};

/// In lower case but for the operands' modifiers, and with the size suffix for each `%zN`.
std::string normalise_template(llvm::StringRef text, const std::vector<AssemblyOperand>& operands);

/// The result points into `text`.
std::optional<std::vector<AssemblyStatement>> split_statements(llvm::StringRef text);

/// The width that `letter` stands for, where `letters` name 8, 16, 32 and 64 bits; or 0.
unsigned width_of_letter(llvm::StringRef letter, llvm::StringRef letters);

}  // namespace plait::frontend
