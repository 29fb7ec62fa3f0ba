#pragma once

#include <deque>
#include <map>
#include <string>

#include "frontend/c/clang_ast.hpp"

namespace plait::frontend {

/// Spells the types of all translation units in one file of C, for a debugger to show values by.
/// Layouts are exact. Enumerations become integers, and what has no such spelling becomes bytes.
class DebugTypes {
public:
    /// A variable-length array is spelled as a pointer to its first element.
    std::string spell(const clang::VarDecl* variable);

    /// Of the structures and unions that the spellings use.
    [[nodiscard]] const std::string& definitions() const { return definitions_; }

private:
    struct Tag {
        bool is_union = false;
        /// Where it is defined; empty while it is incomplete.
        std::string position = {};
        bool printed = false;
    };

    std::string object(clang::QualType type, const clang::ASTContext& context);
    std::string pointer_to(clang::QualType type, const clang::ASTContext& context);
    std::string record(const clang::RecordDecl* declaration, bool by_value);
    std::string members(const clang::RecordDecl* definition);

    std::map<std::string, Tag> tags_;
    /// Those that only pointers have named. They wait, since they may hold the one being printed.
    std::deque<const clang::RecordDecl*> pending_;
    std::string definitions_;
};

}  // namespace plait::frontend
