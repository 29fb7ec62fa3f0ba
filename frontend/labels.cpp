#include "frontend/labels.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Stmt.h>
#include <clang/Lex/LiteralSupport.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace plait::frontend {
namespace {

Label::Position position_of(const clang::PresumedLoc& place) {
    return {place.getLine(), place.getColumn()};
}

/// Looks for `__plait_reachable`, a parenthesis, and string literals.
class LabelScanner {
public:
    LabelScanner(clang::Preprocessor& preprocessor, std::vector<Label>& found)
        : preprocessor_(preprocessor),
          found_(found),
          callee_(preprocessor.getIdentifierInfo("__plait_reachable")) {}

    void operator()(const clang::Token& token) {
        if (token.is(clang::tok::identifier) && token.getIdentifierInfo() == callee_) {
            call_ = token.getLocation();
        } else if (call_.isInvalid() || token.is(clang::tok::l_paren)) {
            return;
        } else if (clang::tok::isStringLiteral(token.getKind())) {
            literals_.push_back(token);
        } else {
            finish_call();
        }
    }

private:
    void finish_call() {
        const clang::SourceManager& sources = preprocessor_.getSourceManager();
        const clang::PresumedLoc place = sources.getPresumedLoc(sources.getExpansionLoc(call_));
        if (!literals_.empty() && place.isValid()) {
            const clang::StringLiteralParser text(literals_, sources, preprocessor_.getLangOpts(),
                                                  preprocessor_.getTargetInfo());
            // The runtime, too, reads up to the first null character.
            found_.push_back({{place.getFilename(), place.getLine()},
                              text.GetString().split('\0').first.str(),
                              position_of(place),
                              position_of(place)});
        }
        literals_.clear();
        call_ = {};
    }

    clang::Preprocessor& preprocessor_;
    std::vector<Label>& found_;
    const clang::IdentifierInfo* callee_;
    clang::SourceLocation call_;
    std::vector<clang::Token> literals_;
};

void widen_to_function(std::vector<Label>& labels, const clang::FunctionDecl& function) {
    const clang::Stmt* body =
        function.doesThisDeclarationHaveABody() ? function.getBody() : nullptr;
    if (body == nullptr) {
        return;
    }
    const clang::SourceManager& sources = function.getASTContext().getSourceManager();
    // A C function always has a site at its name, and one in C++ in its body. There a macro such as
    // `TEST` puts other functions at the name too.
    const clang::CharSourceRange range = sources.getExpansionRange(clang::SourceRange(
        function.getLangOpts().CPlusPlus ? body->getBeginLoc() : function.getLocation(),
        body->getEndLoc()));
    const clang::PresumedLoc first = sources.getPresumedLoc(range.getBegin());
    const clang::PresumedLoc last = sources.getPresumedLoc(range.getEnd());
    if (first.isInvalid() || last.isInvalid()) {
        return;
    }
    for (Label& label : labels) {
        if (label.place.file == first.getFilename() && position_of(first) <= label.first &&
            label.last <= position_of(last)) {
            label.first = position_of(first);
            label.last = position_of(last);
        }
    }
}

/// Its text alone would not do: that is left out with a branch that is never taken.
bool is_in_lowered_function(const Label& label, const Module& module) {
    const auto holds_text = [&](const Global& global) {
        return global.size == label.text.size() + 1 && global.image.starts_with(label.text);
    };
    const auto file = std::filesystem::path(label.place.file).lexically_normal();
    const auto is_in_function = [&](const Site& site) {
        const Label::Position position{site.line, site.column};
        return label.first <= position && position <= label.last &&
               std::filesystem::path(site.file).lexically_normal() == file;
    };
    return std::ranges::any_of(module.globals, holds_text) ||
           std::ranges::any_of(module.origins, is_in_function);
}

}  // namespace

LabelWatcher::LabelWatcher(clang::Preprocessor& preprocessor, std::vector<Label>& found)
    : preprocessor_(preprocessor) {
    preprocessor.setTokenWatcher(LabelScanner(preprocessor, found));
}

LabelWatcher::~LabelWatcher() {
    preprocessor_.setTokenWatcher(nullptr);
}

void find_functions_around(std::vector<Label>& labels, const clang::DeclContext& scope) {
    if (labels.empty()) {
        return;
    }
    for (const clang::Decl* declaration : scope.decls()) {
        if (const auto* befriended = clang::dyn_cast<clang::FriendDecl>(declaration)) {
            declaration = befriended->getFriendDecl();
        }
        if (const auto* pattern = clang::dyn_cast_or_null<clang::TemplateDecl>(declaration)) {
            declaration = pattern->getTemplatedDecl();
        }
        if (const auto* function = clang::dyn_cast_or_null<clang::FunctionDecl>(declaration)) {
            widen_to_function(labels, *function);
        } else if (const auto* inner = clang::dyn_cast_or_null<clang::DeclContext>(declaration)) {
            find_functions_around(labels, *inner);
        }
    }
}

std::vector<Label> labels_to_reach(std::vector<Label> labels, const Module& module,
                                   const std::string& entry) {
    std::set<std::string> seen;
    std::erase_if(labels, [&](const Label& label) {
        return !seen.insert(label.text).second ||
               (entry != "main" && !is_in_lowered_function(label, module));
    });
    return labels;
}

}  // namespace plait::frontend
