#include "frontend/orders/source_text.hpp"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/JSON.h>

namespace plait::frontend {

using clang::SourceLocation;

SourceText::SourceText(const clang::ASTContext& context, std::filesystem::path directory)
    : context_(context), sources_(context.getSourceManager()), directory_(std::move(directory)) {}

unsigned SourceText::length_of(SourceLocation token) const {
    return clang::Lexer::MeasureTokenLength(sources_.getSpellingLoc(token), sources_,
                                            context_.getLangOpts());
}

std::vector<SourceLocation> SourceText::lifted(SourceLocation token, bool as_end) const {
    std::vector<SourceLocation> chain{token};
    while (token.isMacroID() &&
           (as_end ? sources_.isAtEndOfImmediateMacroExpansion(
                         token.getLocWithOffset(static_cast<int>(length_of(token))), &token)
                   : sources_.isAtStartOfImmediateMacroExpansion(token, &token))) {
        chain.push_back(token);
    }
    return chain;
}

std::optional<TextSpan> SourceText::span_of(clang::SourceRange tokens) const {
    SourceLocation first = tokens.getBegin();
    SourceLocation last = tokens.getEnd();
    bool in_macro = false;
    while (first.isMacroID() || last.isMacroID()) {
        const std::vector<SourceLocation> starts = lifted(first, false);
        const std::vector<SourceLocation> ends = lifted(last, true);
        // The outermost expansion that holds both, but no further out than an argument.
        std::optional<clang::SourceRange> shared;
        bool is_argument = false;
        for (auto start = starts.begin(); start != starts.end() && !is_argument; ++start) {
            for (const SourceLocation end : ends) {
                SourceLocation start_parameter;
                SourceLocation end_parameter;
                is_argument = sources_.isMacroArgExpansion(*start, &start_parameter) &&
                              sources_.isMacroArgExpansion(end, &end_parameter) &&
                              start_parameter == end_parameter;
                if (is_argument || sources_.getFileID(*start) == sources_.getFileID(end)) {
                    shared = {*start, end};
                    break;
                }
            }
        }
        if (!shared) {
            return std::nullopt;
        }
        in_macro |= !is_argument && shared->getBegin().isMacroID();
        first = sources_.getImmediateSpellingLoc(shared->getBegin());
        last = sources_.getImmediateSpellingLoc(shared->getEnd());
    }
    if (first.isInvalid() || last.isInvalid()) {
        return std::nullopt;
    }
    const auto [file, begin] = sources_.getDecomposedLoc(first);
    const auto [last_file, last_begin] = sources_.getDecomposedLoc(last);
    if (file != last_file || last_begin < begin) {
        return std::nullopt;
    }
    return TextSpan{file, begin, last_begin + length_of(last), in_macro};
}

SourceLocation SourceText::outside_arguments(SourceLocation token) const {
    while (sources_.isMacroArgExpansion(token)) {
        token = sources_.getImmediateSpellingLoc(token);
    }
    return token;
}

std::optional<clang::SourceRange> SourceText::macro_call_around(SourceLocation token) const {
    token = outside_arguments(token);
    return token.isMacroID()
               ? std::optional(sources_.getImmediateExpansionRange(token).getAsRange())
               : std::nullopt;
}

std::optional<TextSpan> SourceText::pasted_argument(SourceLocation token) const {
    std::optional<clang::SourceRange> call;
    llvm::StringRef pasted;
    while ((call = macro_call_around(token))) {
        const SourceLocation spelled = sources_.getSpellingLoc(token);
        if (pasted.empty() && sources_.isWrittenInScratchSpace(spelled)) {
            pasted = {sources_.getCharacterData(spelled), length_of(token)};
            token = call->getBegin();
            continue;
        }
        token = call->getBegin();
        const std::optional<TextSpan> span = span_of(*call);
        if (pasted.empty() || !span || text_of(*span).contains("##")) {
            continue;
        }
        std::vector<TextSpan> matches;
        const llvm::StringRef text = text_of(*span);
        for (std::size_t at = 0; (at = text.find_first_of("(,", at)) != llvm::StringRef::npos;) {
            const llvm::StringRef word =
                text.drop_front(++at)
                    .take_until([](char c) { return c == ',' || c == ')'; })
                    .trim();
            if (!word.empty() && pasted.ends_with(word) &&
                pasted.drop_back(word.size()).ends_with("_")) {
                const unsigned begin = span->begin + (word.data() - text.data());
                matches.push_back({span->file, begin, begin + static_cast<unsigned>(word.size()),
                                   span->in_macro});
            }
        }
        if (!matches.empty()) {
            return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<TextSpan> SourceText::start_of(const clang::Stmt* statement) const {
    const SourceLocation start = lifted(statement->getBeginLoc(), false).back();
    if (start.isInvalid() || start.isMacroID()) {
        return std::nullopt;
    }
    const auto [file, offset] = sources_.getDecomposedLoc(start);
    return TextSpan{file, offset, offset};
}

bool SourceText::is_users(const TextSpan& span) const {
    return sources_.getFileEntryRefForID(span.file) &&
           !sources_.isInSystemHeader(sources_.getComposedLoc(span.file, span.begin));
}

llvm::StringRef SourceText::text_of(const TextSpan& span) const {
    return sources_.getBufferData(span.file).slice(span.begin, span.end);
}

llvm::StringRef SourceText::line_before(const TextSpan& span) const {
    const llvm::StringRef before = sources_.getBufferData(span.file).take_front(span.begin);
    return before.substr(before.rfind('\n') + 1);
}

llvm::StringRef SourceText::line_after(const TextSpan& span) const {
    const llvm::StringRef after = sources_.getBufferData(span.file).drop_front(span.end);
    return after.take_front(std::min(after.find('\n'), after.size()) + 1);
}

bool SourceText::mentions(llvm::StringRef identifier) const {
    return context_.Idents.find(identifier) != context_.Idents.end();
}

bool SourceText::knows_standard_atomics(SourceLocation point) const {
    const auto find = [this](const clang::DeclContext* scope, llvm::StringRef name) {
        const auto found = scope->lookup(&context_.Idents.get(name));
        return found.empty() ? nullptr : found.front();
    };
    const clang::DeclContext* scope = context_.getTranslationUnitDecl();
    if (context_.getLangOpts().CPlusPlus) {
        scope = clang::dyn_cast_or_null<clang::NamespaceDecl>(find(scope, "std"));
    }
    const clang::Decl* type = scope != nullptr ? find(scope, "atomic_flag") : nullptr;
    return type != nullptr && sources_.isInSystemHeader(type->getLocation()) &&
           sources_.isBeforeInTranslationUnit(type->getLocation(), point);
}

Rewrite SourceText::rewrite_at(const TextSpan& span, std::vector<Splice> splices) const {
    if (!is_users(span)) {
        return {.obstacle = "its order is written in a system header"};
    }
    const std::filesystem::path name = sources_.getFileEntryRefForID(span.file)->getName().str();
    std::error_code ignored;
    return {.path = std::filesystem::canonical(directory_ / name, ignored),
            .line = sources_.getLineNumber(span.file, span.begin),
            .column = sources_.getColumnNumber(span.file, span.begin),
            .splices = std::move(splices)};
}

Site SourceText::site_of(const clang::Stmt* node, SourceLocation location,
                         const clang::FunctionDecl* function, std::string text) const {
    Site site;
    site.text = llvm::json::isUTF8(text) ? std::move(text) : llvm::json::fixUTF8(text);
    if (const clang::PresumedLoc position =
            sources_.getPresumedLoc(sources_.getExpansionLoc(location));
        position.isValid()) {
        site.file = (directory_ / position.getFilename()).string();
        site.line = position.getLine();
        site.column = position.getColumn();
    }
    site.function = function->getNameAsString();
    site.in_system_header = sources_.isInSystemHeader(sources_.getExpansionLoc(location));
    // C++ is lowered from LLVM's IR, which has only positions.
    site.expression = context_.getLangOpts().CPlusPlus ? nullptr : node;
    return site;
}

}  // namespace plait::frontend
