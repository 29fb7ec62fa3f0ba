#pragma once

#include <llvm/ADT/StringMap.h>

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "frontend/cxx/linkage.hpp"
#include "frontend/cxx/llvm_ir.hpp"

namespace plait::frontend::cxx {

/// As the system's linker would see it.
std::string symbol_of(const llvm::GlobalValue& value);

/// Resolves names as a linker would, and reads the compiled models that are needed.
class SymbolTable {
public:
    struct Definition {
        llvm::GlobalObject* object = nullptr;
        /// Otherwise, if C defines it: where, and by which name.
        std::optional<Provider> c_provider = {};
        std::string c_symbol = {};
    };

    SymbolTable(std::vector<IrUnit> units, const Input& input, CPart& c_part);

    Definition resolve(llvm::GlobalValue& reference);
    Definition find_model(const std::string& symbol);
    llvm::GlobalObject* find(const std::string& symbol, Provider provider);

    [[nodiscard]] const std::vector<IrUnit>& users_units() const { return users_; }
    [[nodiscard]] const IrUnit& unit_of(const llvm::Module& module) const {
        return *units_.at(&module);
    }
    /// As the files were compiled, whatever rewriting has done to them since.
    [[nodiscard]] bool is_mentioned(const std::string& symbol) const {
        return mentioned_.contains(symbol);
    }
    /// The texts of its `annotate` attributes.
    [[nodiscard]] std::vector<std::string> annotations_of(const llvm::Function& function) const;

private:
    void add_unit(const IrUnit& unit);
    void export_symbols(const IrUnit& unit);
    llvm::Module& load_model(const std::string& file);
    Definition find_in_program(const std::string& symbol);
    Definition find_anywhere(llvm::GlobalValue& reference);

    const Input& input_;
    CPart& c_part_;
    std::vector<IrUnit> users_;
    std::map<std::string, IrUnit> models_;
    std::map<const llvm::Module*, const IrUnit*> units_;
    llvm::StringMap<llvm::GlobalValue*> program_;
    /// The first copy that was met of each inline function and variable of the models.
    llvm::StringMap<llvm::GlobalValue*> inline_copies_;
    llvm::StringMap<std::string> index_;
    std::set<std::string> mentioned_;
    std::map<const llvm::GlobalValue*, Definition> resolved_;
    std::multimap<const llvm::Value*, std::string> annotations_;
};

}  // namespace plait::frontend::cxx
