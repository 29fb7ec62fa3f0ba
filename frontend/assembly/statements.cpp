#include "frontend/assembly/statements.hpp"

#include <llvm/ADT/StringExtras.h>

#include <utility>

namespace plait::frontend {

using llvm::StringRef;

std::string normalise_template(StringRef text, const std::vector<AssemblyOperand>& operands) {
    std::string result;
    while (!text.empty()) {
        StringRef rest = text.substr(2);
        unsigned index = 0;
        if (text.front() != '%' || text.size() < 3 || !llvm::isAlpha(text[1]) ||
            rest.consumeInteger(10, index)) {
            result += llvm::toLower(text.front());
            text = text.drop_front();
            continue;
        }
        std::string replacement = text.drop_back(rest.size()).str();
        for (const StringRef suffix : {"b", "w", "l", "q"}) {
            if (text[1] == 'z' && index < operands.size() &&
                operands[index].width == width_of_letter(suffix, "bwlq")) {
                replacement = suffix;
            }
        }
        result += replacement;
        text = rest;
    }
    return result;
}

/// A prefix may stand alone before its instruction. `rep` is kept, so only `rep nop` is known.
std::optional<std::vector<AssemblyStatement>> split_statements(StringRef text) {
    std::vector<AssemblyStatement> statements;
    bool locked = false;
    bool repeated = false;
    for (const StringRef line : llvm::split(text, '\n')) {
        const StringRef code = line.split('#').first;
        for (const StringRef part : llvm::split(code, ';')) {
            auto [first, rest] = llvm::getToken(part);
            if (first == "lock" || first == "rep") {
                (first == "lock" ? locked : repeated) = true;
                std::tie(first, rest) = llvm::getToken(rest);
            }
            if (first.empty()) {
                continue;
            }
            if (std::exchange(repeated, false) && first != "nop") {
                return std::nullopt;
            }
            AssemblyStatement& statement = statements.emplace_back();
            statement.locked = std::exchange(locked, false);
            statement.mnemonic = first;
            rest.trim().split(statement.operands, ',', -1, false);
            for (StringRef& operand : statement.operands) {
                operand = operand.trim();
            }
        }
    }
    return locked || repeated ? std::nullopt : std::optional(statements);
}

unsigned width_of_letter(StringRef letter, StringRef letters) {
    const std::size_t position = letter.size() == 1 ? letters.find(letter) : StringRef::npos;
    return position == StringRef::npos ? 0 : 8U << position;
}

}  // namespace plait::frontend
