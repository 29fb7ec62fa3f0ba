#include "frontend/cxx/source/places.hpp"

#include <llvm/BinaryFormat/Dwarf.h>

#include "frontend/cxx/source/types.hpp"

namespace plait::frontend::cxx {
namespace {

std::string member_text(llvm::StringRef object, llvm::StringRef name) {
    if (object.empty() || name.empty()) {
        return object.str();
    }
    if (object == "*this") {
        return name.str();
    }
    return object.starts_with("*") ? (object.drop_front() + "->" + name).str()
                                   : (object + "." + name).str();
}

void move_on(Route& route, Route::Distance bytes) {
    const auto add = [&](Route::Distance& distance) {
        distance = distance && bytes ? Route::Distance(*distance + *bytes) : std::nullopt;
    };
    add(route.from_start);
    for (Route::Pointer& pointer : route.pointers) {
        add(pointer.distance);
    }
}

/// Clang names the instruction after the member, and that tells a union's apart.
const llvm::DIDerivedType* member_at(const llvm::DIType* type, std::uint64_t offset,
                                     llvm::StringRef hint) {
    const llvm::DICompositeType* record = as_record(type);
    if (record == nullptr) {
        return nullptr;
    }
    const llvm::DIDerivedType* found = nullptr;
    for (const llvm::DIDerivedType* member : members_of(*record)) {
        const std::uint64_t start = member->getOffsetInBits() / 8;
        if (member->getTag() == llvm::dwarf::DW_TAG_inheritance) {
            member =
                start <= offset ? member_at(member->getBaseType(), offset - start, hint) : nullptr;
        } else if (start != offset) {
            continue;
        }
        if (member != nullptr && (found == nullptr || hint.starts_with(member->getName()))) {
            found = member;
        }
    }
    return found;
}

void select_member(Place& place, std::uint64_t offset, llvm::StringRef hint) {
    const llvm::DIDerivedType* member = member_at(place.type, offset, hint);
    const bool is_known = member != nullptr && !member->isBitField();
    place.type = is_known ? member->getBaseType() : nullptr;
    place.text = is_known ? member_text(place.text, member->getName()) : "";
    place.route.member = is_known ? member->getName() : "";
}

/// An address in a global is folded to an offset.
void select_offset(Place& place, std::uint64_t offset) {
    while (offset != 0 && place.type != nullptr) {
        if (const llvm::DICompositeType* array = as_array(place.type)) {
            place.type = array->getBaseType();
            offset %= std::max<std::uint64_t>(size_of(place.type), 1);
            continue;
        }
        const llvm::DIDerivedType* last = nullptr;
        if (const llvm::DICompositeType* record = as_record(place.type)) {
            for (const llvm::DIDerivedType* member : members_of(*record)) {
                last = member->getOffsetInBits() / 8 <= offset ? member : last;
            }
        }
        place.type = last != nullptr ? last->getBaseType() : nullptr;
        offset -= last != nullptr ? last->getOffsetInBits() / 8 : 0;
    }
    place.text.clear();
}

Place place_within(const llvm::GEPOperator& step, const llvm::DataLayout& layout) {
    Place place = place_of(step.getPointerOperand());
    llvm::APInt bytes(address_width, 0);
    const bool is_constant = step.accumulateConstantOffset(layout, bytes);
    move_on(place.route, is_constant ? Route::Distance(bytes.getSExtValue()) : std::nullopt);
    const bool is_member = step.getSourceElementType()->isStructTy() && step.getNumIndices() == 2;
    if (step.getName().starts_with("coerce.dive") || step.getName().starts_with("arraydecay")) {
        return place;
    }
    if (is_constant && (llvm::isa<llvm::Constant>(step) ||
                        (step.getSourceElementType()->isIntegerTy(8) && size_of(place.type) > 1))) {
        select_offset(place, bytes.getZExtValue());
    } else if (is_constant && is_member) {
        select_member(place, bytes.getZExtValue(), step.getName());
    } else if (const llvm::DICompositeType* array = as_array(place.type)) {
        place.type = step.getResultElementType()->isArrayTy() ? array : array->getBaseType();
        place.text += place.text.empty() ? "" : "[...]";
    } else {
        place.text = place.text.starts_with('*') ? place.text.substr(1) + "[...]" : "";
        for (Route::Pointer& pointer : place.route.pointers) {
            pointer.is_indexed = true;
        }
    }
    return place;
}

/// The argument that the slot holds throughout the function, or null.
const llvm::Argument* argument_in(const llvm::Value* slot) {
    const llvm::Argument* argument = nullptr;
    for (const llvm::User* user : slot->users()) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        if (store != nullptr && argument == nullptr &&
            llvm::isa<llvm::Argument>(store->getOperand(0))) {
            argument = llvm::cast<llvm::Argument>(store->getOperand(0));
        } else if (!llvm::isa<llvm::LoadInst>(user)) {
            return nullptr;
        }
    }
    return argument;
}

Place place_behind(const llvm::DIType* pointer, const std::string& variable) {
    Place place{.type = pointee_of(pointer), .pointee = pointee_of(pointer)};
    if (size_of(place.type) != 0) {
        place.route.pointers.push_back({variable == "this" ? "" : variable, nullptr, 0, false});
    }
    return place;
}

Place place_loaded(const llvm::LoadInst& load) {
    const llvm::Value* slot = load.getPointerOperand();
    const Place holder = place_of(slot);
    const bool is_variable = llvm::isa<llvm::AllocaInst>(slot);
    const llvm::DIType* pointer = first_scalar(holder.type);
    const bool is_reference =
        pointer != nullptr && pointer->getTag() != llvm::dwarf::DW_TAG_pointer_type;
    Place place = place_behind(pointer, is_variable && !is_reference ? holder.text : "");
    if (!holder.text.empty()) {
        place.text = is_reference ? holder.text : "*" + holder.text;
    }
    if (const llvm::Argument* argument = is_variable ? argument_in(slot) : nullptr) {
        place.route.start = Route::Start::parameter;
        place.route.parameter = argument->getArgNo();
    }
    return place;
}

}  // namespace

const llvm::DILocalVariable* variable_in(const llvm::Value* slot) {
    const auto records = llvm::findDVRDeclares(const_cast<llvm::Value*>(slot));
    return records.empty() || records.front()->getExpression()->getNumElements() != 0
               ? nullptr
               : records.front()->getVariable();
}

const llvm::DIGlobalVariable* variable_of(const llvm::GlobalVariable& global) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> variables;
    global.getDebugInfo(variables);
    return variables.empty() || variables.front()->getVariable()->getName().empty()
               ? nullptr
               : variables.front()->getVariable();
}

const llvm::DIType* result_type(const llvm::CallBase& call) {
    const llvm::Function* callee = call.getCalledFunction();
    const llvm::DISubprogram* source = callee != nullptr ? callee->getSubprogram() : nullptr;
    if (source == nullptr || source->getType() == nullptr ||
        source->getType()->getTypeArray().size() == 0) {
        return nullptr;
    }
    return source->getType()->getTypeArray()[0];
}

Place place_of(const llvm::Value* address) {
    if (const auto* step = llvm::dyn_cast<llvm::GEPOperator>(address)) {
        const auto* instruction = llvm::dyn_cast<llvm::Instruction>(address);
        const auto* global = llvm::dyn_cast<llvm::GlobalValue>(step->getPointerOperand());
        const llvm::Module* module = instruction != nullptr ? instruction->getModule()
                                     : global != nullptr    ? global->getParent()
                                                            : nullptr;
        return module != nullptr ? place_within(*step, module->getDataLayout()) : Place{};
    }
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(address)) {
        return place_loaded(*load);
    }
    if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(address)) {
        const llvm::DIGlobalVariable* variable = variable_of(*global);
        return variable != nullptr ? Place{variable->getType(), variable->getName().str()}
                                   : Place{};
    }
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(address)) {
        if (call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address) {
            return place_of(call->getArgOperand(0));
        }
        const auto* made = llvm::dyn_cast_or_null<llvm::DIType>(call->getMetadata("heapallocsite"));
        return made != nullptr ? Place{made} : place_behind(result_type(*call), "");
    }
    Place place;
    if (llvm::isa<llvm::AllocaInst, llvm::Argument>(address)) {
        place.route.start = Route::Start::local;
        if (const llvm::DILocalVariable* variable = variable_in(address)) {
            place.type = variable->getType();
            place.text = variable->getName();
        }
    }
    return place;
}

}  // namespace plait::frontend::cxx
