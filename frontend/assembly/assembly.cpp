#include "frontend/assembly/assembly.hpp"

#include <llvm/ADT/StringExtras.h>

#include "frontend/assembly/assembler.hpp"
#include "frontend/assembly/constraints.hpp"
#include "frontend/assembly/expansion.hpp"
#include "frontend/assembly/interpreter.hpp"
#include "frontend/assembly/machine.hpp"

namespace plait::frontend {
namespace x86 {
namespace {

/// Where nothing gives an instruction's size, GNU's assembler takes 32 bits and LLVM's fails. This
/// adds the suffix `l` to the instruction that failed, if its operand in memory has that size.
bool add_default_suffix(std::string& text, const Listing& failed,
                        const AssemblyStatement& statement) {
    const llvm::StringRef error = failed.error;
    if (!failed.error_offset || !error.starts_with("ambiguous instructions")) {
        return false;
    }
    // The error goes on: "(could be 'incb', 'incw', ...".
    const llvm::StringRef mnemonic = error.split('\'').second.split('\'').first.drop_back();
    const llvm::StringRef line = llvm::StringRef(text).slice(
        *failed.error_offset, text.find_first_of(";\n", *failed.error_offset));
    const std::size_t position = line.find_insensitive(mnemonic);
    for (unsigned index = 0; index < statement.operands.size(); ++index) {
        if (statement.operands[index].width == 32 && position != llvm::StringRef::npos &&
            line.contains(operand_symbol(index) + "(")) {
            text.insert(*failed.error_offset + position + mnemonic.size(), "l");
            return true;
        }
    }
    return false;
}

/// LLVM takes no capitals in a mnemonic that follows a prefix.
bool lower_mnemonic(std::string& text, const Listing& failed) {
    llvm::StringRef name = failed.error;
    if (!failed.error_offset || !name.consume_front("invalid instruction mnemonic '") ||
        !name.consume_back("'") || name == name.lower()) {
        return false;
    }
    const std::size_t position = text.find(name, *failed.error_offset);
    if (position != std::string::npos) {
        text.replace(position, name.size(), name.lower());
    }
    return position != std::string::npos;
}

Listing translate(const AssemblyStatement& statement, const std::vector<Placement>& placements) {
    std::string text = expand_template(statement, placements);
    // The commonest statement, the compiler barrier, need not start the assembler.
    Listing listing = text.empty() ? Listing{} : assemble(text);
    while (lower_mnemonic(text, listing) || add_default_suffix(text, listing, statement)) {
        listing = assemble(text);
    }
    return listing;
}

void lower_or_throw(Builder& builder, const AssemblyStatement& statement,
                    const AssemblyHost& host) {
    std::string error;
    for (const Compiler compiler : {Compiler::plain, Compiler::inlining}) {
        const std::vector<Placement> placements = place_operands(statement, compiler);
        const Listing listing = translate(statement, placements);
        if (listing.error.empty()) {
            interpret(builder, statement, host, placements, listing);
            return;
        }
        error = error.empty() ? listing.error : error;
    }
    throw NotModelled("the assembler says \"" + error + "\"");
}

}  // namespace
}  // namespace x86

void lower_assembly(Builder& builder, const AssemblyStatement& statement,
                    const AssemblyHost& host) {
    try {
        x86::lower_or_throw(builder, statement, host);
    } catch (const x86::NotModelled& reason) {
        builder.refuse(x86::assembly_refusal(reason.what()));
    }
}

}  // namespace plait::frontend
