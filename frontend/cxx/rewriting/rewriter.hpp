#pragma once

#include <map>
#include <optional>

#include "frontend/cxx/llvm_ir.hpp"
#include "frontend/cxx/source/sites.hpp"
#include "frontend/cxx/symbol_table.hpp"

namespace plait::frontend::cxx {

/// Makes functions ready for lowering, each after those that it calls. It inlines the wrappers of
/// system headers, which hide memory orders behind parameters and keep locals in memory. The user's
/// own functions stay calls, so that reports can show them.
class Rewriter {
public:
    Rewriter(SymbolTable& symbols, Sites& sites, CPart& c_part, const Input& input)
        : symbols_(symbols), sites_(sites), c_part_(c_part), input_(input) {}

    /// With `is_entry`, its outermost variables last until the program ends.
    void rewrite(llvm::Function& definition, bool is_entry = false);

    /// Whether an exception can come out of what the call goes to.
    bool may_throw(const llvm::CallBase& call);
    bool may_throw(llvm::Function& definition);

private:
    struct Summary {
        bool may_throw = true;
        bool can_be_inlined = false;
        unsigned size = 0;
    };

    /// Null if the call is indirect, or the callee is not in LLVM's IR.
    llvm::Function* body_for(const llvm::CallBase& call);
    bool should_inline(const llvm::CallBase& call, llvm::Function& callee);
    /// What models ask about the program is a constant, so that the other arm is never reached.
    std::optional<bool> answer_to(llvm::StringRef question);
    void answer_questions(llvm::Function& function);
    /// As natively, a copy or fill of unknown length goes to the program's own `memcpy` or
    /// `memset`.
    void call_own_transfers(llvm::Function& function);
    void handle_calls(llvm::Function& function);
    Summary summarise(llvm::Function& function);

    SymbolTable& symbols_;
    Sites& sites_;
    CPart& c_part_;
    const Input& input_;
    std::map<const llvm::Function*, Summary> summaries_;
};

/// Null if the call is indirect. The callee's type may differ from the call's.
llvm::GlobalValue* named_callee(const llvm::CallBase& call);

/// Splits each coroutine into ordinary functions.
void split_coroutines(llvm::Module& module);

}  // namespace plait::frontend::cxx
