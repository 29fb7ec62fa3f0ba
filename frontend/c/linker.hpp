#pragma once

#include <llvm/ADT/StringSet.h>

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "frontend/c/clang_ast.hpp"
#include "frontend/cxx/unit.hpp"
#include "frontend/instrument.hpp"

namespace plait::frontend {

struct Unit {
    std::shared_ptr<clang::ASTContext> context;
    /// Goes before a relative file name in a site; empty for the current directory.
    std::filesystem::path directory;
    bool is_library = false;
    bool has_intel_syntax = false;
};

/// Parses the user's files, and library models on demand, and finds what each name refers to.
/// A definition is a function with a body or a variable; aliases are followed.
class Linker {
public:
    using Definition = const clang::ValueDecl*;
    using ByPriority = std::multimap<int, const clang::FunctionDecl*>;

    explicit Linker(const Input& input);

    /// Null if nothing defines it. `name` is what a model would be called.
    Definition resolve(const clang::ValueDecl* reference, const std::string& name);
    /// The same for a direct call, which a compiler may have to inline.
    const clang::FunctionDecl* resolve_callee(const clang::FunctionDecl* reference,
                                              const std::string& name);
    /// The same as `resolve`, without looking among the models.
    Definition resolve_in_program(const clang::ValueDecl* reference, const std::string& name);
    Definition find_exported(const std::string& symbol);
    Definition find_model(const std::string& name);
    [[nodiscard]] bool has_model(const std::string& name) const;
    /// Throws CompileError if there is none.
    const clang::FunctionDecl* find_entry(const std::string& name);

    [[nodiscard]] const std::deque<Unit>& units() const { return units_; }
    [[nodiscard]] const Unit& unit_of(const clang::ASTContext& context) const;

    /// The files that are lowered as C++; they are not among the `units`.
    [[nodiscard]] const std::deque<Unit>& cxx_units() const { return cxx_units_; }
    std::vector<cxx::IrUnit> take_generated_code() { return std::move(generated_); }

    [[nodiscard]] ByPriority constructors() const;
    [[nodiscard]] ByPriority destructors() const;

    /// Whether the program has a `__wrap_NAME` that only the linker's --wrap would put here.
    [[nodiscard]] bool is_wrapped(const clang::ValueDecl* reference, const std::string& name) const;
    /// Assembly outside any function that may define or rename something, or null.
    [[nodiscard]] const clang::FileScopeAsmDecl* find_file_assembly() const;
    /// A variable in a section such as `.init_array`, or null.
    [[nodiscard]] const clang::VarDecl* find_loader_table() const;
    /// Whether one of the user's files refers to a function or variable of this name.
    [[nodiscard]] bool program_mentions(llvm::StringRef name) const {
        return mentioned_.contains(name);
    }

    [[nodiscard]] const std::string& warnings() const { return warnings_; }
    [[nodiscard]] const std::set<SourceLine>& removed_assertions() const {
        return removed_assertions_;
    }
    [[nodiscard]] const std::vector<Label>& labels() const { return labels_; }

private:
    using Symbols = std::map<std::string, Definition>;

    void export_symbols(const Unit& unit, Symbols& symbols);
    Definition follow_alias(Definition definition);
    template <class Attribute>
    ByPriority by_priority() const;

    const Input& input_;
    std::deque<Unit> units_;
    std::deque<Unit> cxx_units_;
    std::vector<cxx::IrUnit> generated_;
    Symbols program_symbols_;
    Symbols model_symbols_;
    llvm::StringSet<> mentioned_;
    /// From a name to the model's file; a file's names leave it when the file is parsed.
    std::map<std::string, std::string> index_;
    std::string warnings_;
    std::set<SourceLine> removed_assertions_;
    std::vector<Label> labels_;
};

/// The name that the system's linker would see: the asm label, if there is one.
std::string symbol_name(const clang::ValueDecl* declaration, const std::string& name);

}  // namespace plait::frontend
