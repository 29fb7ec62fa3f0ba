#pragma once

#include <string>
#include <vector>

#include "frontend/cxx/program.hpp"
#include "frontend/cxx/scalars.hpp"

namespace plait::frontend::cxx {

using Parts = llvm::SmallVector<Value, 2>;

/// The function that is being lowered: the values of its instructions, and the position in it.
class Frame {
public:
    Frame(IrProgram& program, llvm::Function& function, FunctionId id)
        : program_(program), function_(function), builder_(program.module(), id) {}

    IrProgram& program() { return program_; }
    llvm::Function& function() { return function_; }
    [[nodiscard]] bool is_entry() const { return program_.is_entry(function_); }
    Builder& builder() { return builder_; }
    [[nodiscard]] const llvm::DataLayout& layout() const {
        return function_.getParent()->getDataLayout();
    }

    /// These throw NotModelled.
    Value value(llvm::Value* scalar);
    Value operand(const llvm::Instruction& user, unsigned index) {
        return value(user.getOperand(index));
    }
    Parts parts(llvm::Value* whole);
    Value packed(llvm::Value* whole);

    void define(const llvm::Value& result, Parts its_parts) {
        values_[&result] = std::move(its_parts);
    }
    void define(const llvm::Value& result, Value scalar) { define(result, Parts{scalar}); }
    void define_packed(const llvm::Value& result, Value bits);

    /// An instruction with no line of its own is at that of the one before.
    void move_to(const llvm::Instruction& instruction);
    void move_to_access(const llvm::Instruction& access, const llvm::Type* type);
    void move_to_call(const llvm::Instruction& call, const std::string& callee);
    [[nodiscard]] const llvm::DILocation* location() const { return location_; }
    Site& site() { return program_.module().origins[builder_.origin()]; }

private:
    Value value_of_constant(llvm::Constant& number);

    IrProgram& program_;
    llvm::Function& function_;
    Builder builder_;
    llvm::DenseMap<const llvm::Value*, Parts> values_;
    const llvm::DILocation* location_ = nullptr;
    llvm::DenseMap<const llvm::DILocation*, Origin> origins_;
};

}  // namespace plait::frontend::cxx
