#include "frontend/cxx/rewriting/probes.hpp"

#include <set>

#include "frontend/cxx/markers.hpp"

namespace plait::frontend::cxx {
namespace {

bool has_prefix(const llvm::BasicBlock* block, llvm::ArrayRef<llvm::StringRef> prefixes) {
    return llvm::any_of(
        prefixes, [&](llvm::StringRef prefix) { return block->getName().starts_with(prefix); });
}

/// Those that Clang makes for unwinding, and not for a handler's statements.
bool only_unwinds(const llvm::BasicBlock& block) {
    return has_prefix(&block, {"lpad", "ehcleanup", "eh.resume", "terminate.", "catch.dispatch",
                               "catch.fallthrough", "unreachable"});
}

bool does_something(const llvm::Instruction& instruction) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    if (branch != nullptr) {
        // A `break`, a `continue` or a bare `return` in an arm of its own.
        return branch->isConditional() || (branch == &branch->getParent()->front() &&
                                           has_prefix(branch->getParent(), {"if.", "sw."}));
    }
    return (instruction.mayReadOrWriteMemory() && !instruction.isLifetimeStartOrEnd());
}

bool tests_condition(const llvm::BranchInst& branch) {
    return branch.isConditional() &&
           llvm::any_of(llvm::successors(&branch), [](const auto* target) {
               return has_prefix(target, {"if.then", "if.else", "for.body", "while.body", "do.body",
                                          "cond.true", "cond.false", "land.", "lor."});
           });
}

}  // namespace

std::vector<llvm::Instruction*> line_starts(llvm::Function& function) {
    std::vector<llvm::Instruction*> starts;
    std::set<std::pair<const llvm::DIFile*, unsigned>> seen;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        const llvm::DILocation* location = instruction.getDebugLoc();
        if (location != nullptr && location->getLine() != 0 && does_something(instruction) &&
            !only_unwinds(*instruction.getParent()) &&
            seen.emplace(location->getFile(), location->getLine()).second) {
            starts.push_back(&instruction);
        }
    }
    return starts;
}

void add_probes(llvm::Function& function) {
    for (llvm::Instruction* start : line_starts(function)) {
        llvm::IRBuilder<> builder(start);
        add_probe(builder);
    }
    for (llvm::BasicBlock& block : function) {
        if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
            branch != nullptr && tests_condition(*branch)) {
            set_tag(*branch, Tag::condition);
        }
    }
}

}  // namespace plait::frontend::cxx
