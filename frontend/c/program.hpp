#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "frontend/c/c_part.hpp"
#include "frontend/c/clang_ast.hpp"
#include "frontend/c/crossings.hpp"
#include "frontend/c/debug_types.hpp"
#include "frontend/c/linker.hpp"
#include "frontend/c/shapes.hpp"
#include "frontend/common/startup.hpp"
#include "frontend/cxx/linkage.hpp"
#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// Numbers functions and globals as they are first referred to, and lowers them in that order.
class ProgramLowering {
public:
    ProgramLowering(const Input& input, Module& module);

    void run();

    [[nodiscard]] const Input& input() const { return input_; }
    Module& module() { return module_; }
    Linker& linker() { return linker_; }
    /// Null if the program has no C++ file.
    CxxPart* cxx() { return cxx_.get(); }
    Crossings& crossings() { return crossings_; }
    void defer(std::function<void()> work) { pending_.push_back(std::move(work)); }
    /// Whether one of the user's files refers to a function or variable of this name.
    bool mentions(const std::string& name);
    /// Whether it is the copy of the entry function that the start-up code calls.
    [[nodiscard]] bool is_entry(FunctionId function) const { return function == first_entry_; }

    [[nodiscard]] bool is_used(const clang::FunctionDecl* definition) const {
        return definition == entry_ || functions_.contains(definition);
    }
    Shapes& shapes() { return shapes_; }
    std::shared_ptr<const Shape> shape_of(clang::QualType type, const clang::ASTContext& context) {
        return shapes_.of(type, context);
    }

    /// A position in the file, and within the function, of `owner`.
    Origin origin(const clang::Decl* owner, clang::SourceLocation location,
                  SiteKind kind = SiteKind::other, std::string text = {});

    /// Records the type of the variable declared at `origin`, if a debugger is to show it.
    bool show_to_debugger(const clang::VarDecl* variable, Origin origin);

    FunctionId function(const clang::FunctionDecl* definition);
    /// Nothing unless the reference goes to a definition in C++.
    std::optional<FunctionId> cxx_function(const clang::FunctionDecl* reference);
    FunctionId destructor_runner();
    FunctionId thread_local_ender();
    /// A function that nothing defines still has an address; calling it does what a direct call at
    /// `use` would do.
    Value function_address(const clang::FunctionDecl* reference, Origin use);
    /// Nothing if it is not defined, unless it is weak and so has a null address.
    std::optional<Value> variable_address(const clang::VarDecl* reference);
    Value string_address(const clang::StringLiteral* literal, const clang::Decl* owner);
    /// Stands for `&&label`.
    Value label_number(const clang::LabelDecl* label);

private:
    void choose_entry(Startup& startup);
    /// The constructors or the destructors of both languages, as they run.
    std::vector<FunctionId> in_order(bool of_destructors);
    template <class Result>
    std::optional<Result> find_in_cxx(std::optional<Result> (CxxPart::*find)(const std::string&,
                                                                             Provider),
                                      const clang::ValueDecl* reference);
    FunctionId add_function(const clang::FunctionDecl* definition);
    GlobalId add_initialised(Global global, const clang::Expr* initialiser,
                             const clang::Decl* owner);
    void write_initialiser(Global& global, std::uint64_t offset, const clang::Expr* initialiser,
                           const clang::Decl* owner);
    std::optional<Value> constant_scalar(const clang::Expr* expression, const clang::Decl* owner);
    std::optional<Value> constant_base(const clang::APValue::LValueBase& base,
                                       const clang::Expr* use, const clang::Decl* owner);
    void refuse_initialiser(const clang::Expr* part, const clang::Decl* owner, std::string reason);

    const Input& input_;
    Module& module_;
    Linker linker_;
    DebugTypes debug_types_;
    Shapes shapes_;
    Crossings crossings_{module_};
    CDefinitions c_part_{*this};
    std::unique_ptr<CxxPart> cxx_;
    /// Null if it is in C++.
    const clang::FunctionDecl* entry_ = nullptr;
    Origin entry_origin_ = 0;
    FunctionId first_entry_ = none;
    std::deque<std::function<void()>> pending_;
    std::map<const clang::FunctionDecl*, FunctionId> functions_;
    std::map<std::string, FunctionId> undefined_functions_;
    std::map<const clang::VarDecl*, GlobalId> variables_;
    std::map<std::pair<unsigned, std::string>, GlobalId> strings_;
    std::map<const clang::CompoundLiteralExpr*, GlobalId> literals_;
    std::map<const clang::LabelDecl*, unsigned> labels_;
    std::optional<FunctionId> destructor_runner_;
    std::optional<FunctionId> thread_local_ender_;
    std::optional<Origin> refusal_;
};

/// An expression as the user wrote it, on one line.
std::string spelling(const clang::Expr* expression, const clang::ASTContext& context);

std::string undefined_variable_refusal(const clang::ValueDecl* variable);

}  // namespace plait::frontend
