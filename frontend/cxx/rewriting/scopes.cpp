// Clang marks no lifetime for a variable whose declaration a jump can skip, nor for a compound
// literal. The debug information says which instructions lie in the block that it belongs to.
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

#include <map>
#include <optional>

#include "frontend/cxx/rewriting/lifetime_marks.hpp"
#include "frontend/cxx/rewriting/steps.hpp"
#include "frontend/cxx/source/places.hpp"

namespace plait::frontend::cxx {
namespace {

using Slots = std::vector<llvm::AllocaInst*>;

const llvm::DILocalScope* enclosing(const llvm::DILocalScope* scope) {
    const auto* block = llvm::dyn_cast<llvm::DILexicalBlockBase>(scope);
    return block != nullptr ? block->getScope() : nullptr;
}

unsigned depth_of(const llvm::DILocalScope* scope) {
    return scope != nullptr ? 1 + depth_of(enclosing(scope)) : 0;
}

bool is_within(const llvm::DILocalScope* inner, const llvm::DILocalScope* outer) {
    return inner != nullptr && (inner == outer || is_within(enclosing(inner), outer));
}

/// That of its variable, or else the outermost one in which it is used. Null if there is none.
const llvm::DILocalScope* scope_of(const llvm::AllocaInst& slot) {
    if (const llvm::DILocalVariable* variable = variable_in(&slot)) {
        return variable->getScope()->getNonLexicalBlockFileScope();
    }
    const llvm::DILocalScope* outermost = nullptr;
    for (const llvm::User* user : slot.users()) {
        const auto* step = llvm::cast<llvm::Instruction>(user);
        const auto* mark = llvm::dyn_cast<llvm::IntrinsicInst>(step);
        if (!step->getDebugLoc() ||
            (mark != nullptr && mark->getIntrinsicID() == llvm::Intrinsic::lifetime_end)) {
            continue;
        }
        const llvm::DILocalScope* scope = step->getDebugLoc()->getScope();
        outermost = outermost == nullptr || is_within(outermost, scope) ? scope : outermost;
    }
    return outermost != nullptr ? outermost->getNonLexicalBlockFileScope() : nullptr;
}

bool is_compound_literal(const llvm::Value& slot) {
    return slot.getName().starts_with(".compoundliteral");
}

bool lacks_lifetime(const llvm::AllocaInst& slot) {
    const llvm::DILocalVariable* variable = variable_in(&slot);
    return !slot.isArrayAllocation() && !has_lifetime_marks(slot) &&
           (is_compound_literal(slot) || (variable != nullptr && !variable->isParameter() &&
                                          !variable->isArtificial() && slot.getName() != "retval"));
}

/// The basic blocks of one block of the source, which are split where it starts or ends.
class Region {
public:
    Region(llvm::Function& function, const llvm::DILexicalBlock& scope) : scope_(scope) {
        note_cleanups(function);
        const llvm::SmallVector<llvm::BasicBlock*> reachable(llvm::depth_first(&function));
        for (llvm::BasicBlock* block : reachable) {
            divide(block);
        }
        add_ways_between();
        for (llvm::BasicBlock* block : llvm::depth_first(&function)) {
            if (!blocks_.contains(block) && llvm::any_of(llvm::successors(block), [&](auto* next) {
                    return blocks_.contains(next);
                })) {
                sources_.push_back(block);
            }
        }
    }

    [[nodiscard]] const BlockSet& blocks() const { return blocks_; }

    /// An instruction that every way into the region passes; null if none can be made.
    llvm::Instruction* make_entrance() {
        if (sources_.size() == 1) {
            return sources_.front()->getTerminator();
        }
        const auto can_be_diverted = [&](llvm::BasicBlock* source) {
            return llvm::isa<llvm::BranchInst, llvm::SwitchInst>(source->getTerminator()) &&
                   llvm::none_of(llvm::successors(source), [&](llvm::BasicBlock* next) {
                       return blocks_.contains(next) && !next->phis().empty();
                   });
        };
        return !sources_.empty() && llvm::all_of(sources_, can_be_diverted) ? join_entries()
                                                                            : nullptr;
    }

private:
    /// Clang puts the destructors of a block's variables at its closing brace, but outside it.
    void note_cleanups(const llvm::Function& function) {
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            if (slot != nullptr && (has_lifetime_marks(*slot) || lacks_lifetime(*slot)) &&
                is_within(scope_of(*slot), &scope_)) {
                for (const llvm::User* user : slot->users()) {
                    uses_of_locals_.insert(llvm::cast<llvm::Instruction>(user)->getDebugLoc());
                }
            }
        }
    }

    /// Code with no position of its own may still have that of the opening brace, outside.
    std::optional<bool> is_inside(const llvm::DILocation* location) const {
        if (location == nullptr || location->getLine() == 0) {
            return std::nullopt;
        }
        if (is_within(location->getScope(), &scope_) || uses_of_locals_.contains(location)) {
            return true;
        }
        const bool opens = location->getScope() == scope_.getScope() &&
                           location->getLine() == scope_.getLine() &&
                           location->getColumn() == scope_.getColumn();
        return opens ? std::nullopt : std::optional(false);
    }

    /// Jumps, returns and landing pads may be shared, and have the position of any that uses them.
    std::optional<bool> is_inside(const llvm::Instruction& step) const {
        if (llvm::isa<llvm::AllocaInst>(step) && !step.getDebugLoc()) {
            return false;
        }
        const llvm::LandingPadInst* pad = step.getParent()->getLandingPadInst();
        if (llvm::isa<llvm::PHINode>(step) ||
            (pad != nullptr && pad->getDebugLoc() == step.getDebugLoc())) {
            return std::nullopt;
        }
        const std::optional<bool> answer = is_inside(step.getDebugLoc());
        return answer == true && step.isTerminator() && step.getNumSuccessors() < 2 ? std::nullopt
                                                                                    : answer;
    }

    void divide(llvm::BasicBlock* block) {
        std::vector<std::pair<llvm::Instruction*, std::optional<bool>>> sides;
        for (llvm::Instruction& step : *block) {
            for (const llvm::DbgRecord& label_or_declaration : step.getDbgRecordRange()) {
                sides.emplace_back(&step, is_inside(label_or_declaration.getDebugLoc()));
            }
            sides.emplace_back(&step, is_inside(step));
        }
        std::optional<bool> side;
        for (const auto& [step, next] : sides) {
            if (side && next && side != next) {
                block = block->splitBasicBlock(step);
            }
            side = next ? next : side;
            if (side == true) {
                blocks_.insert(block);
            }
        }
        if (!side) {
            undecided_.insert(block);
        }
    }

    template <class Neighbours>
    BlockSet undecided_reached_by(const Neighbours& neighbours) const {
        BlockSet reached;
        llvm::SmallVector<llvm::BasicBlock*> pending(blocks_.begin(), blocks_.end());
        while (!pending.empty()) {
            for (llvm::BasicBlock* next : neighbours(pending.pop_back_val())) {
                if (undecided_.contains(next) && reached.insert(next)) {
                    pending.push_back(next);
                }
            }
        }
        return reached;
    }

    void add_ways_between() {
        const BlockSet after = undecided_reached_by([](auto* at) { return llvm::successors(at); });
        for (llvm::BasicBlock* block :
             undecided_reached_by([](auto* at) { return llvm::predecessors(at); })) {
            if (after.contains(block)) {
                blocks_.insert(block);
            }
        }
    }

    /// As in the lowering of C, all jumps into the region go by way of one block.
    llvm::Instruction* join_entries() {
        llvm::Function* function = sources_.front()->getParent();
        llvm::BasicBlock* entrance = llvm::BasicBlock::Create(function->getContext(), "", function);
        llvm::IRBuilder<> builder(entrance);
        llvm::PHINode* selector = builder.CreatePHI(builder.getInt32Ty(), 0);
        llvm::MapVector<llvm::BasicBlock*, llvm::BasicBlock*> detours;
        for (llvm::BasicBlock* source : sources_) {
            for (llvm::Use& operand : source->getTerminator()->operands()) {
                auto* target = llvm::dyn_cast<llvm::BasicBlock>(operand);
                if (!blocks_.contains(target)) {
                    continue;
                }
                llvm::BasicBlock*& detour = detours[target];
                if (detour == nullptr) {
                    detour = llvm::BasicBlock::Create(function->getContext(), "", function);
                    llvm::BranchInst::Create(entrance, detour);
                    selector->addIncoming(builder.getInt32(detours.size() - 1), detour);
                }
                operand = detour;
            }
        }
        llvm::SwitchInst* choice = builder.CreateSwitch(selector, detours.front().first);
        for (const auto& [target, detour] : llvm::drop_begin(detours)) {
            choice->addCase(builder.getInt32(choice->getNumCases() + 1), target);
        }
        return choice;
    }

    const llvm::DILexicalBlock& scope_;
    llvm::SmallPtrSet<const llvm::DILocation*, 16> uses_of_locals_;
    BlockSet blocks_;
    BlockSet undecided_;
    /// The blocks outside that lead into the region.
    std::vector<llvm::BasicBlock*> sources_;
};

/// A declaration that is reached again within one lifetime takes the variable's value away.
void unset_at_declaration(llvm::AllocaInst& slot, llvm::Instruction* entrance) {
    if (variable_in(&slot) == nullptr) {
        return;
    }
    llvm::DbgVariableRecord* declaration = llvm::findDVRDeclares(&slot).front();
    llvm::Instruction* next = declaration->getMarker()->MarkedInstr;
    llvm::df_iterator_default_set<llvm::BasicBlock*> seen;
    if (entrance != nullptr) {
        seen.insert(entrance->getParent());
    }
    if (llvm::none_of(llvm::depth_first_ext(next->getParent(), seen), [&](llvm::BasicBlock* block) {
            return llvm::is_contained(llvm::successors(block), next->getParent());
        })) {
        return;
    }
    const std::uint64_t size = *slot.getAllocationSize(slot.getModule()->getDataLayout());
    llvm::IRBuilder<> builder(&slot);
    llvm::AllocaInst* fresh = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), size));
    builder.SetInsertPoint(next);
    builder.SetCurrentDebugLocation(declaration->getDebugLoc());
    builder.CreateLifetimeStart(fresh);
    builder.CreateMemCpy(&slot, {}, fresh, {}, size);
    builder.CreateLifetimeEnd(fresh);
}

void mark_scope(llvm::Function& function, const llvm::DILocalScope& scope, const Slots& slots) {
    llvm::Instruction* entrance = nullptr;
    if (const auto* block = llvm::dyn_cast<llvm::DILexicalBlock>(&scope)) {
        Region region(function, *block);
        entrance = region.make_entrance();
        if (entrance != nullptr) {
            mark_lifetimes(slots, *entrance, region.blocks(), llvm::DominatorTree(function));
        }
    }
    for (llvm::AllocaInst* slot : slots) {
        unset_at_declaration(*slot, entrance);
    }
}

}  // namespace

void mark_skipped_locals(llvm::Function& function) {
    // The parts of a coroutine, such as `f.resume`, start in the middle of its blocks.
    if (function.getName().contains('.')) {
        return;
    }
    llvm::MapVector<const llvm::DILocalScope*, Slots> unmarked;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
        auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        if (slot != nullptr && lacks_lifetime(*slot) && scope_of(*slot) != nullptr) {
            unmarked[scope_of(*slot)].push_back(slot);
        }
    }
    // From the outside in, since a jump may enter several blocks at once.
    std::multimap<unsigned, const llvm::DILocalScope*> by_depth;
    for (const llvm::DILocalScope* scope : llvm::make_first_range(unmarked)) {
        by_depth.emplace(depth_of(scope), scope);
    }
    for (const llvm::DILocalScope* scope : llvm::make_second_range(by_depth)) {
        mark_scope(function, *scope, unmarked[scope]);
    }
}

}  // namespace plait::frontend::cxx
