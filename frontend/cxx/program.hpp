#pragma once

#include <map>
#include <optional>
#include <string>

#include "frontend/cxx/linkage.hpp"
#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/cxx/objects.hpp"
#include "frontend/cxx/rewriting/rewriter.hpp"
#include "frontend/cxx/source/debug_spellings.hpp"
#include "frontend/cxx/source/sites.hpp"
#include "frontend/cxx/symbol_table.hpp"
#include "frontend/cxx/unwinding.hpp"

namespace plait::frontend::cxx {

/// Numbers functions as they are first referred to, and has them lowered in that order.
class IrProgram final : public CxxPart {
public:
    IrProgram(std::vector<IrUnit> units, const Input& input, Module& module, CPart& c_part);

    std::optional<FunctionId> function(const std::string& symbol, Provider provider) override;
    std::optional<Value> variable(const std::string& symbol, Provider provider) override;
    bool mentions(const std::string& symbol) override { return symbols_.is_mentioned(symbol); }
    void end_unwinding(Builder& builder) override;
    std::optional<Entry> entry(const std::string& name) override;
    std::vector<std::pair<int, FunctionId>> constructors() override;
    std::vector<std::pair<int, FunctionId>> destructors() override;
    std::optional<Origin> finish() override;

    FunctionId function(llvm::Function& definition);
    /// Refuses if the model is missing.
    Value call_model(Builder& builder, const std::string& symbol, std::vector<Value> arguments,
                     unsigned width = 0);
    std::optional<FunctionId> model(const std::string& symbol);
    /// Ends the program for the pending exception, or the thread if that is what is pending.
    void leave_uncaught(Builder& builder, const std::function<void(Value)>& fail);
    /// What a landing pad gives for a handler of this type; never 0.
    Value type_id(Value type);

    /// Whether it is the entry function, and its variables last until the program ends.
    [[nodiscard]] bool is_entry(const llvm::Function& definition) const {
        return &definition == entry_;
    }
    [[nodiscard]] const Input& input() const { return input_; }
    Module& module() { return module_; }
    CPart& c_part() { return c_part_; }
    SymbolTable& symbols() { return symbols_; }
    Sites& sites() { return sites_; }
    DebugSpellings& spellings() { return spellings_; }
    Rewriter& rewriter() { return rewriter_; }
    Objects& objects() { return objects_; }
    PendingException& pending() { return pending_; }

private:
    Value function_address(llvm::GlobalValue& reference);
    /// For the start-up code to call: no exception comes out of it.
    FunctionId outermost(llvm::Function& definition);
    llvm::Function* find_entry(const std::string& name);
    std::vector<std::pair<int, FunctionId>> listed_in(llvm::StringRef list);
    void probe_unused_functions();

    const Input& input_;
    Module& module_;
    CPart& c_part_;
    SymbolTable symbols_;
    Sites sites_{module_, symbols_, input_.library};
    DebugSpellings spellings_{module_, input_.for_debugger};
    Rewriter rewriter_{symbols_, sites_, c_part_, input_};
    Objects objects_;
    PendingException pending_{module_};
    const llvm::Function* entry_ = nullptr;
    std::map<const llvm::Function*, FunctionId> functions_;
    std::map<std::string, llvm::Function*> forwarders_;
    std::vector<Value> caught_types_;
};

}  // namespace plait::frontend::cxx
