#include "frontend/cxx/rewriting/lifetime_marks.hpp"

#include "frontend/cxx/rewriting/steps.hpp"

namespace plait::frontend::cxx {
namespace {

/// The users of the address, and of the addresses of its parts.
void add_users(llvm::Value& address, std::vector<llvm::Instruction*>& users) {
    for (llvm::User* user : address.users()) {
        users.push_back(llvm::cast<llvm::Instruction>(user));
        if (llvm::isa<llvm::GetElementPtrInst>(user)) {
            add_users(*user, users);
        }
    }
}

/// The blocks that lead from `home` to a user, and those with one.
BlockSet blocks_before(const std::vector<llvm::Instruction*>& users, const llvm::BasicBlock* home) {
    BlockSet blocks;
    for (llvm::Instruction* user : users) {
        blocks.insert(user->getParent());
    }
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        if (llvm::BasicBlock* block = blocks[i]; block != home) {
            blocks.insert(llvm::pred_begin(block), llvm::pred_end(block));
        }
    }
    return blocks;
}

/// From its first use to its last, which is the call or the destructor.
void mark_argument(llvm::AllocaInst& slot, const llvm::DominatorTree& dominators) {
    std::vector<llvm::Instruction*> users;
    add_users(slot, users);
    const auto hides_later_uses = [&](const llvm::Instruction* user) {
        return llvm::isa<llvm::PHINode>(user) ||
               (llvm::isa<llvm::StoreInst>(user) && user->getOperand(0) == &slot);
    };
    if (users.empty() || llvm::any_of(users, hides_later_uses)) {
        return;
    }
    llvm::Instruction* start = users.front();
    llvm::SmallDenseMap<llvm::BasicBlock*, llvm::Instruction*> last_users;
    for (llvm::Instruction* user : users) {
        start = dominators.findNearestCommonDominator(start, user);
        llvm::Instruction*& last = last_users[user->getParent()];
        last = last == nullptr || last->comesBefore(user) ? user : last;
    }
    llvm::BasicBlock* home = start->getParent();
    const BlockSet blocks = blocks_before(users, home);
    mark_lifetimes(&slot, *start, blocks, dominators);
    for (const auto& [block, last] : last_users) {
        if (!last->isTerminator() && llvm::none_of(llvm::successors(block), [&](auto* next) {
                return next != home && blocks.contains(next);
            })) {
            llvm::IRBuilder<> builder(last->getNextNode());
            builder.SetCurrentDebugLocation(last->getDebugLoc());
            builder.CreateLifetimeEnd(&slot);
        }
    }
}

}  // namespace

bool has_lifetime_marks(const llvm::AllocaInst& slot) {
    return llvm::any_of(slot.users(), [](const llvm::User* user) {
        return llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd();
    });
}

void mark_lifetimes(llvm::ArrayRef<llvm::AllocaInst*> slots, llvm::Instruction& start,
                    const BlockSet& blocks, const llvm::DominatorTree& dominators) {
    llvm::BasicBlock* home = start.getParent();
    BlockSet exits;
    for (llvm::BasicBlock* block :
         llvm::concat<llvm::BasicBlock* const>(llvm::ArrayRef(home), blocks)) {
        for (llvm::BasicBlock* next : llvm::successors(block)) {
            // On the way to any other block, `Lifetimes` ends them.
            if (!blocks.contains(next) && dominators.properlyDominates(home, next)) {
                exits.insert(next);
            }
        }
    }
    for (llvm::AllocaInst* slot : slots) {
        llvm::IRBuilder<>(&start).CreateLifetimeStart(slot);
        for (llvm::BasicBlock* exit : exits) {
            llvm::IRBuilder<>(&*exit->getFirstInsertionPt()).CreateLifetimeEnd(slot);
        }
    }
}

bool is_copy_for_call(const llvm::Value& address) {
    llvm::StringRef name = address.getName().rtrim("0123456789");
    return llvm::isa<llvm::AllocaInst>(address) && (name == "agg.tmp" || name == "byval-temp");
}

void mark_arguments(llvm::Function& function) {
    std::vector<llvm::AllocaInst*> slots;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (is_copy_for_call(instruction) &&
            !has_lifetime_marks(llvm::cast<llvm::AllocaInst>(instruction))) {
            slots.push_back(llvm::cast<llvm::AllocaInst>(&instruction));
        }
    }
    if (!slots.empty()) {
        const llvm::DominatorTree dominators(function);
        for (llvm::AllocaInst* slot : slots) {
            mark_argument(*slot, dominators);
        }
    }
}

}  // namespace plait::frontend::cxx
