#pragma once

#include <string>
#include <vector>

#include "frontend/ir/ir.hpp"
#include "frontend/printing/copies.hpp"
#include "frontend/printing/output.hpp"

namespace plait::frontend {

/// Prints the values and straight-line code of one function in SSA form.
class InstructionPrinter {
public:
    InstructionPrinter(Output& out, const Module& module, const Function& function);

    void declare_variables();
    void print(const Instruction& instruction);

    /// False for a value that no run gives a term, such as a loop counter; it has no shadow.
    [[nodiscard]] bool may_have_term(const Value& value) const;
    /// Whether the schedule may prolong the loop, or it may never end.
    [[nodiscard]] bool may_be_cyclic(LoopId loop) const { return may_be_cyclic_[loop]; }
    [[nodiscard]] std::string bits(const Value& value) const;
    [[nodiscard]] std::string term(const Value& value) const;
    /// Both, as two arguments.
    [[nodiscard]] std::string pair(const Value& value) const;

private:
    void find_shadowed();
    /// Returns the header phis of those that are new, which may have terms too.
    std::vector<VariableId> find_cyclic_loops();
    [[nodiscard]] std::string as_signed(const Value& value) const;
    [[nodiscard]] std::string pairs(const std::vector<Value>& values) const;
    void set_result(VariableId result, const std::string& its_bits,
                    const std::string& its_term = "_t");
    void take(VariableId result, const std::string& pointer);
    unsigned put_arguments(const std::vector<Value>& operands, std::size_t first = 0);
    void print_binary(const Instruction& instruction);
    void print_access(const Instruction& instruction);
    void print_call(const Instruction& instruction);

    Output& out_;
    const Module& module_;
    const Function& function_;
    std::vector<bool> shadowed_;
    std::vector<bool> may_be_cyclic_;
    Copies copies_;
};

/// The suffix of the prelude's wrappers for values of this width.
inline const char* wrapper_suffix(unsigned width) {
    return width > 64 ? "_wide" : "";
}

}  // namespace plait::frontend
