// The x86 idioms of lock-free libraries. Any other assembly is refused.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

struct AssemblyOperand {
    std::string constraint;
    bool is_output = false;
    /// Of the operand's C type; 0 if that has no fixed size.
    unsigned width = 0;
    /// The address of a memory operand; otherwise as many of the register's low bits as are known.
    std::optional<Value> value = {};
};

bool is_memory_constraint(const std::string& constraint);

/// `text` is the template in AT&T syntax, with each operand as `%N` or with a modifier, as `%bN`.
/// Leaves a value in every output that is a register, or returns false.
bool lower_assembly(Builder& builder, const std::string& text,
                    std::vector<AssemblyOperand>& operands);

}  // namespace plait::frontend
