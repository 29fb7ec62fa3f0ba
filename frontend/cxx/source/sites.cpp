#include "frontend/cxx/source/sites.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/JSON.h>

#include "frontend/cxx/markers.hpp"
#include "frontend/cxx/source/names.hpp"
#include "frontend/cxx/source/places.hpp"

namespace plait::frontend::cxx {
namespace {

/// The position in the function that has not been inlined, and the function that it calls there.
std::pair<const llvm::DILocation*, const llvm::DISubprogram*> outermost(
    const llvm::DILocation* location) {
    const llvm::DISubprogram* callee = nullptr;
    for (; location != nullptr && location->getInlinedAt() != nullptr;
         location = location->getInlinedAt()) {
        callee = location->getScope()->getSubprogram();
    }
    return {location, callee};
}

/// Its accesses are the user's own, as those of C's atomics are.
bool is_atomic_operation(llvm::StringRef callee) {
    return callee.starts_with("std::atomic");
}

const llvm::Value* address_operand(const llvm::Instruction& instruction) {
    if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::MemIntrinsic>(instruction)) {
        return instruction.getOperand(0);
    }
    return llvm::getLoadStorePointerOperand(&instruction);
}

std::uint64_t access_size(const llvm::Instruction& access) {
    if (llvm::isa<llvm::MemIntrinsic>(access)) {
        return 0;
    }
    const llvm::Value* value = llvm::isa<llvm::LoadInst>(access)    ? &access
                               : llvm::isa<llvm::StoreInst>(access) ? access.getOperand(0)
                                                                    : access.getOperand(1);
    return access.getModule()->getDataLayout().getTypeStoreSize(value->getType());
}

/// It will be promoted, which is the fate of most accesses.
bool is_register(const llvm::Value* address) {
    return llvm::isa<llvm::AllocaInst>(address) && address->getName().ends_with(".addr") &&
           llvm::all_of(address->users(), llvm::IsaPred<llvm::LoadInst, llvm::StoreInst>);
}

/// A reference, a captured `this`, a vtable pointer, or the guard of a static variable.
bool is_compilers_own(const llvm::Instruction& access, const llvm::Value* address) {
    const Place place = place_of(address);
    const llvm::DIType* type = bare(place.type);
    const auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
    const llvm::Value* value =
        store != nullptr ? store->getValueOperand()->stripInBoundsConstantOffsets() : &access;
    return (pointee_of(type) != nullptr && type->getTag() != llvm::dwarf::DW_TAG_pointer_type) ||
           place.route.member == "this" || address->getName().starts_with("_ZGV") ||
           value->getName().starts_with("vtable") || value->getName().starts_with("_ZTV");
}

/// What the user wrote for a call of the C++ ABI; empty if that is nothing.
std::string construct_behind(llvm::StringRef callee) {
    return llvm::StringSwitch<std::string>(callee)
        .Cases("__cxa_throw", "__cxa_rethrow", "throw")
        .Cases("__cxa_begin_catch", "__cxa_end_catch", "catch")
        .StartsWith("__cxa_guard_", "the initialisation of a static variable")
        .Case("__dynamic_cast", "dynamic_cast")
        .Default("");
}

/// `std::thread::thread` is just `std::thread`.
std::string without_constructor(llvm::StringRef callee) {
    const auto [type, member] = callee.rsplit("::");
    const bool constructs = type.ends_with(("::" + member).str()) || member == "basic_string" ||
                            (member.starts_with("__") && type.ends_with(member.drop_front(2)));
    return (callee.starts_with("std::") && constructs ? type : callee).str();
}

}  // namespace

Sites::Sites(Module& module, const SymbolTable& symbols, const std::filesystem::path& library)
    : module_(module), symbols_(symbols), library_(std::filesystem::absolute(library)) {}

const Sites::File& Sites::file_of(const llvm::Module& module, const llvm::DIFile* file) {
    const auto [entry, is_new] = files_.try_emplace(file, File{"", Zone::standard});
    if (is_new && file != nullptr) {
        const IrUnit& unit = symbols_.unit_of(module);
        const llvm::StringRef name = file->getFilename();
        entry->second.name = (unit.directory / name.str()).string();
        if (unit.is_model || name.starts_with(library_)) {
            return entry->second;
        }
        if (!unit.system_headers.contains(std::string_view(name))) {
            entry->second.zone = Zone::user;
        } else if (!name.contains("/c++/")) {
            entry->second.zone = Zone::system;
        }
    }
    return entry->second;
}

Zone Sites::zone_of(const llvm::Function& function) {
    const llvm::DISubprogram* source = function.getSubprogram();
    return source == nullptr || source->isThunk()
               ? Zone::standard
               : file_of(*function.getParent(), source->getFile()).zone;
}

Site Sites::site_in(const llvm::Module& module, const llvm::DIFile* file, unsigned line) {
    const File& source = file_of(module, file);
    Site site;
    site.file = source.name;
    site.line = line;
    site.in_library = source.zone == Zone::standard || line == 0;
    site.in_system_header = source.zone == Zone::system;
    return site;
}

Site Sites::site_at(const llvm::Function& function, const llvm::DILocation* location) {
    const auto [position, callee] = outermost(location);
    const llvm::DISubprogram* source = function.getSubprogram();
    Site site;
    if (position != nullptr) {
        site = site_in(*function.getParent(), position->getFile(), position->getLine());
        site.column = position->getColumn();
    } else {
        site = site_in(*function.getParent(), source != nullptr ? source->getFile() : nullptr,
                       source != nullptr ? source->getLine() : 0);
    }
    site.in_library |= zone_of(function) == Zone::standard;
    const auto [name, is_new] = names_.try_emplace(&function);
    if (is_new) {
        name->second = short_name(function);
    }
    site.function = name->second;
    if (callee != nullptr && !site.in_library) {
        site.inlined_call = without_constructor(short_name(*callee));
    }
    return site;
}

Origin Sites::at(const llvm::Function& function, const llvm::DILocation* location) {
    return module_.add_origin(site_at(function, location));
}

Origin Sites::of_function(const llvm::Function& function) {
    return at(function, nullptr);
}

void Sites::name_object(Site& site, const llvm::DIVariable& variable) {
    site.text = variable.getName();
    site.format = format_of(variable.getType());
    site.shape = site.in_library ? nullptr : shapes_.of(variable.getType());
}

Origin Sites::of_global(const llvm::GlobalVariable& global) {
    const llvm::DIGlobalVariable* variable = variable_of(global);
    Site site = site_in(*global.getParent(), variable != nullptr ? variable->getFile() : nullptr,
                        variable != nullptr ? variable->getLine() : 0);
    site.kind = SiteKind::object;
    if (variable != nullptr) {
        name_object(site, *variable);
    } else {
        site.text = global.hasPrivateLinkage() ? "a constant" : short_name(global);
    }
    return module_.add_origin(std::move(site));
}

Origin Sites::of_variable(const llvm::Function& function, const llvm::DILocalVariable& variable) {
    Site site = site_at(function, nullptr);
    site.kind = SiteKind::object;
    site.line = variable.getLine() != 0 ? variable.getLine() : site.line;
    name_object(site, variable);
    return module_.add_origin(std::move(site));
}

Origin Sites::of_local(const llvm::Instruction& local, const llvm::DILocation* location) {
    Site site = site_at(*local.getFunction(), location);
    site.kind = SiteKind::object;
    if (const llvm::DILocalVariable* variable = variable_of_local(local);
        variable != nullptr && !site.in_library && site.inlined_call.empty()) {
        name_object(site, *variable);
    }
    return module_.add_origin(std::move(site));
}

Route Sites::route_to(const llvm::Value* address) {
    Place place = place_of(address);
    for (Route::Pointer& pointer : place.route.pointers) {
        pointer.pointee = shapes_.of(place.pointee);
    }
    std::erase_if(place.route.pointers,
                  [](const Route::Pointer& pointer) { return pointer.pointee == nullptr; });
    return std::move(place.route);
}

Sites::Description Sites::describe_memory(const llvm::Value* address, std::uint64_t size) {
    const Place place = place_of(address);
    const llvm::DIType* scalar = first_scalar(place.type);
    Operands operands;
    operands.memory = route_to(address);
    operands.size = size;
    operands.pointee = shapes_.of(pointee_of(scalar));
    const bool is_whole = size_of(place.type) == size || size == 0;
    return {is_whole ? place.text : "",
            size_of(scalar) == size ? std::optional(format_of(scalar)) : std::nullopt,
            std::make_shared<const Operands>(std::move(operands)), nullptr};
}

std::shared_ptr<const Operands> Sites::describe_call(const llvm::CallBase& call) {
    const llvm::Function* callee = call.getCalledFunction();
    const bool is_standard =
        callee != nullptr && !callee->isDeclaration() && zone_of(*callee) == Zone::standard;
    Operands operands;
    for (const llvm::Value* argument : call.args()) {
        // Only a mutex is surely the very object that the library then works on.
        const llvm::DICompositeType* object =
            is_standard ? as_record(place_of(argument).type) : nullptr;
        if (!is_standard || (object != nullptr && object->getName().ends_with("mutex"))) {
            operands.arguments.push_back(route_to(argument));
        }
    }
    operands.pointee = is_standard ? nullptr : shapes_.of(place_of(&call).type);
    for (const llvm::User* user : call.users()) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        const llvm::DILocalVariable* variable =
            store != nullptr && store->getValueOperand() == &call
                ? variable_in(store->getPointerOperand())
                : nullptr;
        if (variable != nullptr) {
            operands.receiver = variable->getName();
            operands.pointee = shapes_.of(pointee_of(variable->getType()));
        }
        operands.is_returned |= llvm::isa<llvm::ReturnInst>(user);
    }
    return std::make_shared<const Operands>(std::move(operands));
}

void Sites::describe(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        if (const llvm::Value* address = address_operand(instruction)) {
            if (is_register(address)) {
                continue;
            }
            descriptions_.push_back(describe_memory(address, access_size(instruction)));
            descriptions_.back().is_implicit = is_compilers_own(instruction, address);
        } else if (call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call)) {
            const llvm::Value* first = call->arg_empty() ? nullptr : call->getArgOperand(0);
            descriptions_.push_back(first != nullptr
                                        ? describe_memory(first, size_of(place_of(first).type))
                                        : Description{});
            descriptions_.back().call = describe_call(*call);
            const llvm::DILocation* location = call->getDebugLoc();
            if (const llvm::Function* callee = call->getCalledFunction();
                callee != nullptr && location != nullptr) {
                calls_[{location->getScope(), location->getLine(), location->getColumn(),
                        callee->getSubprogram()}] = &descriptions_.back();
            }
        } else {
            continue;
        }
        set_tag(instruction, Tag::description, descriptions_.size() - 1);
    }
}

const Sites::Description* Sites::description_of(const llvm::Instruction& instruction,
                                                const llvm::DILocation* location) const {
    if (const auto [position, callee] = outermost(location); callee != nullptr) {
        const auto found =
            calls_.find({position->getScope(), position->getLine(), position->getColumn(), callee});
        return found != calls_.end() ? found->second : nullptr;
    }
    const std::optional<Bits> index = tag_of(instruction, Tag::description);
    return index ? &descriptions_[static_cast<std::size_t>(*index)] : nullptr;
}

Origin Sites::of_access(const llvm::Instruction& access, const llvm::DILocation* location,
                        const llvm::Type* type) {
    Site site = site_at(*access.getFunction(), location);
    site.kind = SiteKind::access;
    site.format = type->isPointerTy()         ? ValueFormat::pointer
                  : type->isFloatingPointTy() ? ValueFormat::floating
                                              : ValueFormat::signed_integer;
    const llvm::StringRef callee = site.inlined_call;
    const bool is_on_first_argument =
        is_atomic_operation(callee) && access.isAtomic() && !callee.contains("atomic_ref");
    const Description* description = !site.in_library && (callee.empty() || is_on_first_argument)
                                         ? description_of(access, location)
                                         : nullptr;
    if (description != nullptr) {
        site.text = llvm::json::fixUTF8(description->text);
        site.format = description->format.value_or(site.format);
        site.operands = description->access;
        site.is_implicit = description->is_implicit;
    }
    if (is_atomic_operation(callee)) {
        site.inlined_call.clear();
    }
    return module_.add_origin(std::move(site));
}

Origin Sites::of_call(const llvm::Instruction& call, const llvm::DILocation* location,
                      const std::string& callee) {
    Site site = site_at(*call.getFunction(), location);
    site.kind = SiteKind::call;
    site.is_implicit = callee.starts_with("__cxa_") && site.inlined_call.empty();
    site.text = !site.inlined_call.empty()                       ? site.inlined_call
                : site.is_implicit || callee == "__dynamic_cast" ? construct_behind(callee)
                                                                 : without_constructor(callee);
    if (const Description* description =
            site.in_library ? nullptr : description_of(call, location)) {
        site.operands = description->call;
    }
    site.inlined_call.clear();
    return module_.add_origin(std::move(site));
}

}  // namespace plait::frontend::cxx
