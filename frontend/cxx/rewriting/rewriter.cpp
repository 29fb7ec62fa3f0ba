#include "frontend/cxx/rewriting/rewriter.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "frontend/common/verifier_conventions.hpp"
#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/probes.hpp"
#include "frontend/cxx/rewriting/steps.hpp"
#include "frontend/cxx/source/places.hpp"

namespace plait::frontend::cxx {
namespace {

/// In instructions. A copy of a small function prints about as long as a call of it.
constexpr unsigned largest_wrapper = 30;
constexpr unsigned largest_with_one_caller = 300;

bool takes_memory_order(const llvm::Function& function) {
    return function.getName().contains("12memory_order");
}

/// A report has to find the user's call above a primitive.
bool prevents_inlining(const llvm::Instruction& instruction) {
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        const llvm::GlobalValue* callee = named_callee(*call);
        return llvm::isa<llvm::CallBrInst>(call) ||
               (callee != nullptr && callee->getName().starts_with("__plait_"));
    }
    return llvm::isa<llvm::IndirectBrInst>(instruction);
}

/// What goes into a coroutine's frame has no lifetime of its own, so it loses its value instead.
void unset_at_ends(llvm::Function& coroutine) {
    std::vector<std::pair<llvm::Instruction*, llvm::AllocaInst*>> ends;
    for (llvm::Instruction& instruction : llvm::instructions(coroutine)) {
        const auto* end = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
        auto* slot = end != nullptr && end->getIntrinsicID() == llvm::Intrinsic::lifetime_end
                         ? llvm::dyn_cast<llvm::AllocaInst>(end->getArgOperand(1))
                         : nullptr;
        if (slot != nullptr && variable_in(slot) != nullptr && !variable_in(slot)->isArtificial() &&
            llvm::PointerMayBeCaptured(slot, true, true)) {
            ends.emplace_back(&instruction, slot);
        }
    }
    for (const auto& [end, slot] : ends) {
        llvm::IRBuilder<> builder(end);
        add_unset(builder, slot,
                  coroutine.getParent()->getDataLayout().getTypeAllocSize(slot->getAllocatedType()),
                  builder.getFalse());
    }
}

void simplify(llvm::Function& function, bool shows) {
    tidy(function);
    while (promote_locals(function, shows)) {
        tidy(function);
    }
}

}  // namespace

llvm::GlobalValue* named_callee(const llvm::CallBase& call) {
    return llvm::dyn_cast<llvm::GlobalValue>(call.getCalledOperand());
}

void split_coroutines(llvm::Module& module) {
    const auto is_of_coroutine = [](const llvm::Function& function) {
        return function.getName().starts_with("llvm.coro.");
    };
    if (llvm::any_of(module, is_of_coroutine)) {
        for (llvm::Function& function : module) {
            if (function.isPresplitCoroutine()) {
                unset_at_ends(function);
            }
        }
        LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
        llvm::cantFail(llvm::unwrap(LLVMRunPasses(
            llvm::wrap(&module), "coro-early,cgscc(coro-split),coro-cleanup", nullptr, options)));
        LLVMDisposePassBuilderOptions(options);
    }
}

llvm::Function* Rewriter::body_for(const llvm::CallBase& call) {
    llvm::GlobalValue* callee = named_callee(call);
    if (callee == nullptr || marker_of(&call) != Marker::none ||
        llvm::isa<llvm::IntrinsicInst>(call)) {
        return nullptr;
    }
    // Any copy of an inline function will do, and only one in the same module can be inlined.
    auto* own = llvm::dyn_cast_or_null<llvm::Function>(callee->getAliaseeObject());
    if (own != nullptr && (callee->hasLinkOnceODRLinkage() || callee->hasWeakODRLinkage()) &&
        !own->isDeclaration()) {
        llvm::cantFail(own->materialize());
        if (sites_.zone_of(*own) != Zone::user) {
            return own;
        }
    }
    return llvm::dyn_cast_or_null<llvm::Function>(symbols_.resolve(*callee).object);
}

bool Rewriter::may_throw(llvm::Function& definition) {
    rewrite(definition);
    return summaries_.at(&definition).may_throw;
}

bool Rewriter::may_throw(const llvm::CallBase& call) {
    if (llvm::Function* body = body_for(call)) {
        return may_throw(*body);
    }
    const llvm::GlobalValue* callee = named_callee(call);
    if (callee != nullptr && callee->getName() == "__plait_unwind") {
        return true;
    }
    return !call.doesNotThrow() && !call.isInlineAsm() &&
           (callee == nullptr || callee->getName() == "pthread_exit");
}

bool Rewriter::should_inline(const llvm::CallBase& call, llvm::Function& callee) {
    const Summary& summary = summaries_.at(&callee);
    if (!summary.can_be_inlined || callee.getParent() != call.getModule() ||
        callee.getFunctionType() != call.getFunctionType() ||
        may_follow_convention(callee.getName())) {
        return false;
    }
    if (summary.size <= largest_wrapper) {
        return true;
    }
    return sites_.zone_of(callee) == Zone::standard &&
           (takes_memory_order(callee) ||
            (summary.size <= largest_with_one_caller && callee.hasOneUse() &&
             !symbols_.unit_of(*callee.getParent()).is_model));
}

std::optional<bool> Rewriter::answer_to(llvm::StringRef question) {
    if (question == "__plait_ignores_lock_misuse") {
        return input_.leniency.lock_misuse;
    }
    if (question.consume_front("__plait_program_mentions_")) {
        return c_part_.is_mentioned(question.str());
    }
    if (question.consume_front("__plait_program_defines_")) {
        return symbols_.find(question.str(), Provider::program) != nullptr ||
               c_part_.defines(question.str(), Provider::program);
    }
    return std::nullopt;
}

void Rewriter::answer_questions(llvm::Function& function) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
        auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const llvm::GlobalValue* callee = call != nullptr ? named_callee(*call) : nullptr;
        if (const std::optional<bool> answer =
                callee != nullptr ? answer_to(callee->getName()) : std::nullopt) {
            call->replaceAllUsesWith(llvm::ConstantInt::get(call->getType(), *answer ? 1 : 0));
            auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(call);
            (invoke != nullptr ? llvm::changeToCall(invoke) : call)->eraseFromParent();
        }
    }
}

void Rewriter::call_own_transfers(llvm::Function& function) {
    for (llvm::Instruction& instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
        auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
        if (transfer == nullptr || llvm::isa<llvm::Constant>(transfer->getLength())) {
            continue;
        }
        const std::string name =
            llvm::Intrinsic::getBaseName(transfer->getIntrinsicID()).split('.').second.str();
        if (!*answer_to("__plait_program_defines_" + name)) {
            continue;
        }
        llvm::IRBuilder<> builder(transfer);
        llvm::Value* source = transfer->getArgOperand(1);
        if (llvm::isa<llvm::MemSetInst>(transfer)) {
            source = builder.CreateZExt(source, builder.getInt32Ty());
        }
        builder.CreateCall(
            function.getParent()->getOrInsertFunction(name, builder.getPtrTy(), builder.getPtrTy(),
                                                      source->getType(), builder.getInt64Ty()),
            {transfer->getRawDest(), source, transfer->getLength()});
        transfer->eraseFromParent();
    }
}

void Rewriter::handle_calls(llvm::Function& function) {
    std::vector<llvm::CallBase*> calls;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
            call != nullptr && marker_of(call) == Marker::none) {
            calls.push_back(call);
        }
    }
    for (llvm::CallBase* call : calls) {
        if (!may_throw(*call)) {
            call->setDoesNotThrow();
            if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(call)) {
                call = llvm::changeToCall(invoke);
            }
        }
        if (llvm::Function* callee = body_for(*call);
            callee != nullptr && should_inline(*call, *callee)) {
            // The copy has been made.
            for (unsigned i = 0; i < call->arg_size(); ++i) {
                call->removeParamAttr(i, llvm::Attribute::ByVal);
                callee->removeParamAttr(i, llvm::Attribute::ByVal);
            }
            call->setCalledFunction(callee);
            llvm::InlineFunctionInfo effects;
            llvm::InlineFunction(*call, effects, false, nullptr, false);
        }
    }
}

Rewriter::Summary Rewriter::summarise(llvm::Function& function) {
    Summary summary{.may_throw = false};
    summary.can_be_inlined = sites_.zone_of(function) != Zone::user && !function.isVarArg() &&
                             (function.hasLocalLinkage() || function.hasLinkOnceODRLinkage() ||
                              function.hasWeakODRLinkage()) &&
                             !function.hasFnAttribute(tolerates_races_attribute) &&
                             symbols_.annotations_of(function).empty();
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const bool recurses = call != nullptr && call->getCalledOperand() == &function;
        summary.may_throw |=
            llvm::isa<llvm::ResumeInst>(instruction) ||
            (llvm::isa<llvm::CallInst>(instruction) && !call->doesNotThrow() && !recurses);
        summary.can_be_inlined &= !recurses && !prevents_inlining(instruction);
        ++summary.size;
    }
    summary.may_throw &= !function.doesNotThrow();
    return summary;
}

void Rewriter::rewrite(llvm::Function& definition, bool is_entry) {
    if (!summaries_.try_emplace(&definition, Summary{.may_throw = !definition.doesNotThrow()})
             .second) {
        return;
    }
    llvm::cantFail(definition.materialize());
    const Zone zone = sites_.zone_of(definition);
    if (zone != Zone::standard) {
        sites_.describe(definition);
    }
    if (zone == Zone::user && input_.coverage) {
        add_probes(definition);
    }
    answer_questions(definition);
    if (zone == Zone::user) {
        call_own_transfers(definition);
    }
    adapt_calls(definition);
    classify_bit_fields(definition);
    classify_accesses(definition);
    check_arithmetic(definition);
    mark_skipped_locals(definition);
    mark_arguments(definition);
    mark_locals(definition, is_entry);
    const bool shows = zone == Zone::user && input_.for_debugger;
    simplify(definition, shows);
    handle_calls(definition);
    simplify(definition, shows);
    summaries_[&definition] = summarise(definition);
}

}  // namespace plait::frontend::cxx
