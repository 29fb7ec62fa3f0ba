// Lowers a statement of x86-64 inline assembly, from any source language. See docs/assembly.md.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

struct AssemblyOperand {
    /// As GCC or LLVM spells it: `=r`, `0`, `{r10}`, `=@ccz`, or `!i` for a label. An operand that
    /// is read and written comes as an output and a tied input.
    std::string constraint;
    /// Of the operand's type; 0 if that has no fixed size.
    unsigned width = 0;
    /// An input's value, or the address of an operand in memory.
    Value value = {};
    /// What an access to an operand in memory is reported as; 0 for the statement itself.
    Origin origin = 0;
    /// The host tracks whether this output has a value, so the statement need not give it one.
    bool may_stay_unset = false;

    [[nodiscard]] bool is_output() const { return constraint.starts_with('='); }
};

struct AssemblyStatement {
    /// With LLVM's escapes: `$0`, `${0:k}`, `$$`, `${:uid}` and `$(att$|intel$)`.
    std::string text;
    std::vector<AssemblyOperand> operands = {};
    std::vector<std::string> clobbers = {};
    bool is_intel_syntax = false;
};

/// What the language around the statement does for it. Operands are named by their index.
struct AssemblyHost {
    std::function<Value(const std::string& name, std::vector<Value> arguments, unsigned width)>
        call_model;
    /// For each output that is not in memory, on each way out of the statement.
    std::function<void(unsigned operand, Value value, Value is_set)> deliver;
    /// Leaves for a label of `asm goto`.
    std::function<void(unsigned operand)> jump;
};

/// Whether the operand has to be in memory, so that its value is its address.
bool is_memory_constraint(std::string_view constraint);

/// What cannot be modelled becomes a refusal, for the runs that reach it.
void lower_assembly(Builder& builder, const AssemblyStatement& statement, const AssemblyHost& host);

}  // namespace plait::frontend
