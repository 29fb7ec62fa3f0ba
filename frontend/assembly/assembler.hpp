// The only part that sees LLVM's machine-code layer.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "frontend/assembly/instruction.hpp"

namespace plait::frontend::x86 {

struct Listing {
    /// The code that the statement puts in other sections, then its own. The last instruction is a
    /// `nop` that carries the labels at the statement's end.
    std::vector<MachineInstruction> instructions;
    /// Where the statement's own code starts.
    std::size_t entry = 0;
    /// The assembler's first complaint, if any, and its offset in the text.
    std::string error;
    std::optional<std::size_t> error_offset;
};

Listing assemble(const std::string& text);

}  // namespace plait::frontend::x86
