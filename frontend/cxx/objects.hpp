#pragma once

#include <functional>
#include <map>
#include <optional>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/cxx/source/debug_spellings.hpp"
#include "frontend/cxx/source/sites.hpp"
#include "frontend/cxx/symbol_table.hpp"

namespace plait::frontend::cxx {

/// Gives LLVM's constants their values, and adds the globals that they refer to.
class Objects {
public:
    using FunctionAddress = std::function<Value(llvm::GlobalValue&)>;

    Objects(Module& module, SymbolTable& symbols, Sites& sites, DebugSpellings& spellings,
            CPart& c_part, FunctionAddress function_address)
        : module_(module),
          symbols_(symbols),
          sites_(sites),
          spellings_(spellings),
          c_part_(c_part),
          function_address_(std::move(function_address)) {}

    /// Of a scalar. Throws NotModelled.
    Value value_of(llvm::Constant& number, const llvm::DataLayout& layout);
    Value address_of(llvm::GlobalVariable& definition);

    /// The first initialiser that could not be modelled.
    [[nodiscard]] std::optional<Origin> refusal() const { return refusal_; }

private:
    Value address_of_symbol(llvm::GlobalValue& reference);
    Value value_of_expression(llvm::ConstantExpr& expression, const llvm::DataLayout& layout);
    void write(Global& global, std::uint64_t offset, llvm::Constant& part,
               const llvm::DataLayout& layout);

    Module& module_;
    SymbolTable& symbols_;
    Sites& sites_;
    DebugSpellings& spellings_;
    CPart& c_part_;
    FunctionAddress function_address_;
    std::map<const llvm::GlobalVariable*, GlobalId> globals_;
    std::optional<Origin> refusal_;
};

/// Stands for `&&label`.
Value label_number(const llvm::BasicBlock& block);

}  // namespace plait::frontend::cxx
