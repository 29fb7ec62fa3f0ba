// Clang reads a whole run of bit-fields, and writes it back. Only the names of its instructions say
// that the other fields' bits need not be defined.
#include <llvm/IR/PatternMatch.h>

#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/rewriting/steps.hpp"
#include "frontend/cxx/unit.hpp"

namespace plait::frontend::cxx {
namespace {

namespace pattern = llvm::PatternMatch;

bool has_name(const llvm::Value* value, llvm::StringRef prefix) {
    return value->getName().starts_with(prefix);
}

llvm::Instruction* next_step(llvm::Value* value) {
    return value->hasOneUse() ? llvm::cast<llvm::Instruction>(value->user_back()) : nullptr;
}

/// The bytes that an access takes: all of its run's, unless those are too many for one value.
struct Span {
    unsigned shift = 0;
    unsigned width = 0;

    explicit Span(const llvm::APInt& mask) : width(mask.getBitWidth()) {
        if (width > widest) {
            shift = llvm::alignDown(mask.countr_zero(), 8);
            width = llvm::alignTo(mask.getActiveBits(), 8) - shift;
        }
    }

    llvm::Value* address(llvm::IRBuilderBase& builder, llvm::Value* run) const {
        return builder.CreateConstGEP1_64(builder.getInt8Ty(), run, shift / 8);
    }
};

/// `width` bits from bit `low` of what masks and shifts have made; null if anything else has.
llvm::Value* window(llvm::IRBuilderBase& builder, llvm::Value* wide, unsigned low, unsigned width) {
    llvm::Type* type = builder.getIntNTy(width);
    const unsigned whole = wide->getType()->getIntegerBitWidth();
    if (low >= whole) {
        return llvm::Constant::getNullValue(type);
    }
    if (whole <= widest || llvm::isa<llvm::ConstantInt>(wide)) {
        return builder.CreateZExtOrTrunc(builder.CreateLShr(wide, low), type);
    }
    auto* step = llvm::dyn_cast<llvm::Instruction>(wide);
    const llvm::APInt* number = nullptr;
    if (llvm::isa<llvm::ZExtInst>(wide)) {
        return window(builder, step->getOperand(0), low, width);
    }
    if (step == nullptr || !step->isBinaryOp() ||
        !match(step->getOperand(1), pattern::m_APInt(number))) {
        return nullptr;
    }
    llvm::Value* operand = step->getOperand(0);
    const unsigned count = number->getLimitedValue(whole);
    llvm::Value* part = nullptr;
    switch (step->getOpcode()) {
        case llvm::Instruction::And:
            part = window(builder, operand, low, width);
            return part != nullptr ? builder.CreateAnd(part, number->lshr(low).zextOrTrunc(width))
                                   : part;
        case llvm::Instruction::Shl:
            if (count >= low + width) {
                return llvm::Constant::getNullValue(type);
            }
            part = window(builder, operand, low - std::min(low, count), width);
            return part != nullptr ? builder.CreateShl(part, count - std::min(low, count)) : part;
        case llvm::Instruction::LShr: return window(builder, operand, low + count, width);
        case llvm::Instruction::AShr:
            part = low == 0 ? window(builder, operand, count, whole - count) : nullptr;
            return part != nullptr ? builder.CreateSExtOrTrunc(part, type) : part;
        default: return nullptr;
    }
}

/// `store(p, load(p) & ~mask | bits)` becomes a store of those bits.
bool classify_bit_field_store(llvm::LoadInst& load) {
    const llvm::APInt* kept = nullptr;
    llvm::Instruction* cleared = next_step(&load);
    llvm::Instruction* merged = cleared != nullptr ? next_step(cleared) : nullptr;
    auto* store = merged != nullptr && has_name(merged, "bf.set")
                      ? llvm::dyn_cast_or_null<llvm::StoreInst>(next_step(merged))
                      : nullptr;
    if (store == nullptr || store->getPointerOperand() != load.getPointerOperand() ||
        merged->getOperand(0) != cleared ||
        !match(cleared, pattern::m_And(pattern::m_Value(), pattern::m_APInt(kept)))) {
        return false;
    }
    const Span span(~*kept);
    llvm::IRBuilder<> builder(store);
    set_tag(*store, Tag::mask, bits_of((~*kept).lshr(span.shift)));
    store->setOperand(0, builder.CreateTrunc(builder.CreateLShr(merged->getOperand(1), span.shift),
                                             builder.getIntNTy(span.width)));
    store->setOperand(1, span.address(builder, store->getPointerOperand()));
    merged->eraseFromParent();
    cleared->eraseFromParent();
    load.eraseFromParent();
    return true;
}

/// The shifts and the mask that follow the load say which bits are the field's.
void classify_bit_field_load(llvm::LoadInst& load) {
    const unsigned width = load.getType()->getIntegerBitWidth();
    llvm::APInt mask = llvm::APInt::getAllOnes(width);
    unsigned left = 0;
    unsigned right = 0;
    const llvm::APInt* number = nullptr;
    for (llvm::Instruction* step = next_step(&load);
         step != nullptr && step->isBinaryOp() &&
         match(step->getOperand(1), pattern::m_APInt(number));
         step = next_step(step)) {
        if (has_name(step, "bf.shl") && right == 0) {
            left = number->getZExtValue();
            mask = mask.lshr(left);
        } else if (has_name(step, "bf.lshr") || has_name(step, "bf.ashr")) {
            right = number->getZExtValue() - left;
            mask.clearLowBits(right);
        } else {
            mask &= has_name(step, "bf.clear") ? number->shl(right) : mask;
            break;
        }
    }
    const Span span(mask);
    llvm::IRBuilder<> builder(&load);
    llvm::LoadInst* bytes = builder.CreateLoad(builder.getIntNTy(span.width),
                                               span.address(builder, load.getPointerOperand()));
    bytes->copyMetadata(load);
    set_tag(*bytes, Tag::mask, bits_of(mask.lshr(span.shift)));
    load.replaceAllUsesWith(
        builder.CreateShl(builder.CreateZExt(bytes, load.getType()), span.shift));
    load.eraseFromParent();
}

/// How far the address lies beyond the start of a run of bit-fields; 0 if it lies in none.
std::uint64_t offset_in_run(const llvm::Value* address, const llvm::NamedMDNode& runs) {
    const auto* unit = llvm::dyn_cast<llvm::GEPOperator>(address);
    llvm::APInt offset(address_width, 0);
    if (unit == nullptr || unit->getNumIndices() != 2 ||
        !unit->accumulateConstantOffset(runs.getParent()->getDataLayout(), offset)) {
        return 0;
    }
    for (const llvm::MDNode* run : runs.operands()) {
        const auto field = [&](unsigned index) {
            return llvm::mdconst::extract<llvm::Constant>(run->getOperand(index));
        };
        if (field(0)->getType() == unit->getSourceElementType() &&
            offset.uge(field(1)->getUniqueInteger()) && offset.ult(field(2)->getUniqueInteger())) {
            return (offset - field(1)->getUniqueInteger()).getZExtValue();
        }
    }
    return 0;
}

/// Clang cuts a run into units of at most 8 bytes. To keep it one memory location, an access to a
/// later unit also takes the first byte, and none of its bits.
void join_units(llvm::Function& function) {
    const llvm::NamedMDNode* runs = function.getParent()->getNamedMetadata(bit_field_runs_metadata);
    for (llvm::Instruction& access : llvm::instructions(function)) {
        llvm::Value* unit = llvm::getLoadStorePointerOperand(&access);
        const std::uint64_t offset =
            runs != nullptr && unit != nullptr ? offset_in_run(unit, *runs) : 0;
        if (offset == 0) {
            continue;
        }
        llvm::IRBuilder<> builder(&access);
        llvm::Value* first = builder.CreateConstGEP1_64(builder.getInt8Ty(), unit, -offset);
        if (llvm::isa<llvm::LoadInst>(access)) {
            set_tag(*builder.CreateLoad(builder.getInt8Ty(), first), Tag::mask, 0);
        } else {
            set_tag(*builder.CreateStore(builder.getInt8(0), first), Tag::mask, 0);
        }
    }
}

}  // namespace

void classify_bit_fields(llvm::Function& function) {
    std::vector<llvm::LoadInst*> loads;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (llvm::isa<llvm::LoadInst>(instruction) && has_name(&instruction, "bf.load")) {
            loads.push_back(llvm::cast<llvm::LoadInst>(&instruction));
        }
    }
    for (llvm::LoadInst* load : loads) {
        if (!classify_bit_field_store(*load)) {
            classify_bit_field_load(*load);
        }
    }
    join_units(function);
    for (llvm::Instruction& cut : llvm::instructions(function)) {
        if (llvm::isa<llvm::TruncInst>(cut) && cut.getOperand(0)->getType()->isIntegerTy() &&
            cut.getOperand(0)->getType()->getIntegerBitWidth() > widest) {
            llvm::IRBuilder<> builder(&cut);
            if (llvm::Value* narrow =
                    window(builder, cut.getOperand(0), 0, cut.getType()->getIntegerBitWidth())) {
                cut.replaceAllUsesWith(narrow);
            }
        }
    }
}

}  // namespace plait::frontend::cxx
