// Does a compiler's part: decides where each operand is while the statement runs.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontend/assembly/assembly.hpp"

namespace plait::frontend::x86 {

struct Placement {
    enum class Kind : std::uint8_t {
        in_register,
        /// The halves of 128 bits, in `rdx` and `rax`.
        in_pair,
        in_memory,
        immediate,
        flag,
        label,
        /// In a register that is not modelled. It keeps its value, but no instruction may name it.
        elsewhere,
    };

    Kind kind = Kind::elsewhere;
    unsigned number = 0;
    /// The width at which the register is named.
    unsigned width = 0;
    std::string condition = {};
    /// The output that an input is tied to.
    unsigned tie = none;
};

/// Some statements assemble only with one compiler, or only once their function is inlined.
enum class Compiler : std::uint8_t {
    /// An operand has its own width, and only a constant is an immediate.
    plain,
    /// Tied operands have the wider one's width, and whatever may be an immediate is one.
    inlining,
};

/// Operands share a register only if they must. Throws `NotModelled`.
std::vector<Placement> place_operands(const AssemblyStatement& statement, Compiler compiler);

/// A constant as compilers print it.
std::int64_t signed_number(Value constant);

}  // namespace plait::frontend::x86
