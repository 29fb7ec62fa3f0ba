#include "frontend/cxx/symbol_table.hpp"

#include <fmt/core.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Support/MemoryBuffer.h>

#include <fstream>

#include "frontend/common/library_names.hpp"
#include "frontend/cxx/source/names.hpp"

namespace plait::frontend::cxx {
namespace {

std::string place_of_definition(const llvm::GlobalValue& value) {
    const auto* function = llvm::dyn_cast<llvm::Function>(&value);
    const llvm::DISubprogram* source = function != nullptr ? function->getSubprogram() : nullptr;
    return source != nullptr ? fmt::format("{}:{}", source->getFilename().str(), source->getLine())
                             : value.getParent()->getSourceFileName();
}

llvm::GlobalObject* object_of(llvm::GlobalValue* value) {
    return value != nullptr ? value->getAliaseeObject() : nullptr;
}

}  // namespace

std::string symbol_of(const llvm::GlobalValue& value) {
    return llvm::GlobalValue::dropLLVMManglingEscape(value.getName()).str();
}

SymbolTable::SymbolTable(std::vector<IrUnit> units, const Input& input, CPart& c_part)
    : input_(input), c_part_(c_part), users_(std::move(units)) {
    for (const IrUnit& unit : users_) {
        add_unit(unit);
        export_symbols(unit);
    }
    std::ifstream index(input.library / "index.txt");
    for (std::string name, file; index >> name >> file;) {
        if (file.ends_with(".bc")) {
            index_[name] = file;
        }
    }
}

void SymbolTable::add_unit(const IrUnit& unit) {
    units_[unit.module.get()] = &unit;
    const llvm::GlobalVariable* list = unit.module->getNamedGlobal("llvm.global.annotations");
    if (list == nullptr) {
        return;
    }
    for (const llvm::Value* row : list->getInitializer()->operand_values()) {
        const auto* fields = llvm::cast<llvm::Constant>(row);
        if (llvm::StringRef text; llvm::getConstantStringInfo(fields->getOperand(1), text)) {
            annotations_.emplace(fields->getOperand(0), text);
        }
    }
}

void SymbolTable::export_symbols(const IrUnit& unit) {
    for (llvm::GlobalValue& value : unit.module->global_values()) {
        if (value.hasLocalLinkage() || value.hasAppendingLinkage()) {
            continue;
        }
        const std::string symbol = symbol_of(value);
        if (!value.use_empty()) {
            mentioned_.insert(symbol);
        }
        if (value.isDeclarationForLinker()) {
            continue;
        }
        llvm::GlobalValue*& holder = program_[symbol];
        if (holder == nullptr || (holder->isWeakForLinker() && !value.isWeakForLinker())) {
            holder = &value;
        } else if (!value.isWeakForLinker()) {
            throw CompileError(fmt::format(
                "{}: error: multiple definitions of '{}'\n{}: note: the first definition is here\n",
                place_of_definition(value), full_name(symbol), place_of_definition(*holder)));
        }
    }
}

llvm::Module& SymbolTable::load_model(const std::string& file) {
    struct Loaded {
        llvm::LLVMContext context;
        std::unique_ptr<llvm::Module> module;
    };
    const auto [entry, is_new] = models_.try_emplace(file);
    if (!is_new) {
        return *entry->second.module;
    }
    const auto loaded = std::make_shared<Loaded>();
    auto bytes = llvm::MemoryBuffer::getFile((input_.library / file).string());
    auto module = bytes ? llvm::getOwningLazyBitcodeModule(std::move(*bytes), loaded->context)
                        : llvm::errorCodeToError(bytes.getError());
    if (!module) {
        throw std::runtime_error(fmt::format("cannot read the library model {}: {}", file,
                                             toString(module.takeError())));
    }
    loaded->module = std::move(*module);
    entry->second = {.module = {loaded, loaded->module.get()}, .is_model = true};
    add_unit(entry->second);
    return *loaded->module;
}

llvm::GlobalObject* SymbolTable::find(const std::string& symbol, Provider provider) {
    if (provider == Provider::program) {
        return object_of(program_.lookup(symbol));
    }
    const auto entry = index_.find(symbol);
    return entry != index_.end() ? object_of(load_model(entry->second).getNamedValue(symbol))
                                 : nullptr;
}

SymbolTable::Definition SymbolTable::find_in_program(const std::string& symbol) {
    llvm::GlobalValue* own = program_.lookup(symbol);
    if ((own == nullptr || own->isWeakForLinker()) && c_part_.defines(symbol, Provider::program)) {
        return {nullptr, Provider::program, symbol};
    }
    return {object_of(own)};
}

SymbolTable::Definition SymbolTable::find_model(const std::string& symbol) {
    if (llvm::GlobalObject* object = find(symbol, Provider::models)) {
        return {object};
    }
    return c_part_.defines(symbol, Provider::models) ? Definition{nullptr, Provider::models, symbol}
                                                     : Definition{};
}

SymbolTable::Definition SymbolTable::find_anywhere(llvm::GlobalValue& reference) {
    const auto exists = [](const Definition& found) {
        return found.object != nullptr || found.c_provider;
    };
    const std::string symbol = symbol_of(reference);
    // A program's own `index` or `read` must not change what the models do.
    const bool prefers_models = unit_of(*reference.getParent()).is_model &&
                                !symbol.starts_with("_Z") && !is_allocator(symbol);
    if (Definition own = find_in_program(symbol);
        exists(own) && !(prefers_models && exists(find_model(symbol)))) {
        return own;
    }
    // The system's labels only choose among versions of the function that a model stands for.
    const auto* function = llvm::dyn_cast<llvm::Function>(&reference);
    if (function != nullptr && function->hasFnAttribute(plain_name_attribute)) {
        if (Definition model =
                find_model(function->getFnAttribute(plain_name_attribute).getValueAsString().str());
            exists(model)) {
            return model;
        }
    }
    if (Definition model = find_model(symbol); exists(model) || reference.isDeclaration()) {
        return model;
    }
    return {object_of(inline_copies_.try_emplace(symbol, &reference).first->second)};
}

SymbolTable::Definition SymbolTable::resolve(llvm::GlobalValue& reference) {
    const auto [entry, is_new] = resolved_.try_emplace(&reference);
    if (is_new) {
        entry->second = reference.hasLocalLinkage() ? Definition{object_of(&reference)}
                                                    : find_anywhere(reference);
    }
    return entry->second;
}

std::vector<std::string> SymbolTable::annotations_of(const llvm::Function& function) const {
    const auto texts =
        llvm::make_second_range(llvm::make_range(annotations_.equal_range(&function)));
    return {texts.begin(), texts.end()};
}

}  // namespace plait::frontend::cxx
