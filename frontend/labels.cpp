#include "frontend/labels.hpp"

#include <clang/Lex/LiteralSupport.h>
#include <clang/Lex/Preprocessor.h>

#include <algorithm>
#include <set>

namespace plait::frontend {
namespace {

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
            found_.push_back(
                {{place.getFilename(), place.getLine()}, text.GetString().split('\0').first.str()});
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

}  // namespace

LabelWatcher::LabelWatcher(clang::Preprocessor& preprocessor, std::vector<Label>& found)
    : preprocessor_(preprocessor) {
    preprocessor.setTokenWatcher(LabelScanner(preprocessor, found));
}

LabelWatcher::~LabelWatcher() {
    preprocessor_.setTokenWatcher(nullptr);
}

std::vector<Label> labels_to_reach(std::vector<Label> labels, const Module& module,
                                   const std::string& entry) {
    std::set<std::string> seen;
    std::erase_if(labels, [&](const Label& label) {
        const auto holds_text = [&](const Global& global) {
            return global.size == label.text.size() + 1 && global.image.starts_with(label.text);
        };
        return !seen.insert(label.text).second ||
               (entry != "main" && std::ranges::none_of(module.globals, holds_text));
    });
    return labels;
}

}  // namespace plait::frontend
