#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend::cxx {

/// Spells the types of the user's variables in C, for the copies that a debugger shows.
class DebugSpellings {
public:
    DebugSpellings(Module& module, bool is_wanted) : module_(module), is_wanted_(is_wanted) {}

    /// Records the type of the variable declared at `origin`, if a debugger is to show it.
    bool show(const llvm::DIVariable& variable, Origin origin);
    [[nodiscard]] const std::string& definitions() const { return definitions_; }

private:
    std::string object(const llvm::DIType* type);
    std::string pointer_to(const llvm::DIType* type);
    std::string record(const llvm::DICompositeType& type, bool by_value);
    std::string members(const llvm::DICompositeType& type);

    Module& module_;
    bool is_wanted_;
    std::map<const llvm::DIType*, std::string> tags_;
    std::map<std::string, unsigned> namesakes_;
    std::set<const llvm::DIType*> printed_;
    std::deque<const llvm::DICompositeType*> pending_;
    std::string definitions_;
};

}  // namespace plait::frontend::cxx
