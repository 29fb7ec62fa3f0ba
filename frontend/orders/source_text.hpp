#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "frontend/c/clang_ast.hpp"
#include "frontend/orders/knob.hpp"

namespace plait::frontend {

/// Some bytes of one file.
struct TextSpan {
    clang::FileID file;
    unsigned begin = 0;
    unsigned end = 0;
    /// In a macro's definition, so that all its expansions share them.
    bool in_macro = false;
};

/// Finds out where the parts of one translation unit are written, through any macros.
class SourceText {
public:
    /// Relative file names start from `directory`.
    SourceText(const clang::ASTContext& context, std::filesystem::path directory);

    /// The text that stands for these tokens and no others, as near to the user's line as there is
    /// one: a macro's argument rather than its parameter, and its name rather than its definition.
    std::optional<TextSpan> span_of(clang::SourceRange tokens) const;
    /// For a token that `##` made: the macro argument that gave it its end.
    std::optional<TextSpan> pasted_argument(clang::SourceLocation token) const;
    /// The use of the macro whose definition has this token, from its name to its `)`.
    std::optional<clang::SourceRange> macro_call_around(clang::SourceLocation token) const;
    /// The empty span before a statement, unless that begins in the middle of a macro.
    std::optional<TextSpan> start_of(const clang::Stmt* statement) const;

    bool is_users(const TextSpan& span) const;
    llvm::StringRef text_of(const TextSpan& span) const;
    /// What comes before and after the span on its lines; the latter with the line's end.
    llvm::StringRef line_before(const TextSpan& span) const;
    llvm::StringRef line_after(const TextSpan& span) const;

    /// Whether <stdatomic.h> or <atomic> comes before this point.
    bool knows_standard_atomics(clang::SourceLocation point) const;
    bool mentions(llvm::StringRef identifier) const;

    Rewrite rewrite_at(const TextSpan& span, std::vector<Splice> splices) const;
    /// As lowering would describe it.
    Site site_of(const clang::Stmt* node, clang::SourceLocation location,
                 const clang::FunctionDecl* function, std::string text) const;

    const clang::ASTContext& context() const { return context_; }

private:
    /// The token, and the macro uses and parameters that it begins, or ends, in turn.
    std::vector<clang::SourceLocation> lifted(clang::SourceLocation token, bool as_end) const;
    clang::SourceLocation outside_arguments(clang::SourceLocation token) const;
    unsigned length_of(clang::SourceLocation token) const;

    const clang::ASTContext& context_;
    const clang::SourceManager& sources_;
    std::filesystem::path directory_;
};

}  // namespace plait::frontend
