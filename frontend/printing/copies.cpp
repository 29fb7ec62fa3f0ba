#include "frontend/printing/copies.hpp"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace plait::frontend {
namespace {

/// A larger copy could overflow a fiber's stack, or the range of static addresses.
constexpr std::uint64_t largest_local = std::uint64_t{1} << 16;
constexpr std::uint64_t largest_global = std::uint64_t{1} << 26;

/// Whether the name is unlike those that printed code uses itself.
bool is_free(const std::string& name) {
    static const llvm::Regex taken("^(_|plait_|PLAIT_|$)|_f[0-9]+$");
    return !taken.match(name);
}

}  // namespace

void Copies::declare(Origin declaration, bool is_global) {
    const auto type = module_.declared_types.find(declaration);
    const std::string& wanted = module_.origins[declaration].text;
    if (type == module_.declared_types.end() || !is_free(wanted) || names_.contains(declaration)) {
        return;
    }
    // Locals of one name and type, as in two loops over `i`, share a copy.
    std::string name = wanted;
    for (unsigned number = 2;
         types_.contains(name) && (is_global || types_.at(name) != type->second); ++number) {
        name = fmt::format("{}_{}", wanted, number);
    }
    if (types_.emplace(name, type->second).second) {
        out_.write("{}__typeof__({}) {}; ", is_global ? "static " : "", type->second, name);
    }
    names_.emplace(declaration, name);
}

void Copies::declare_locals(const Function& function) {
    for (const Block& block : function.blocks) {
        for (const Instruction& instruction : block.instructions) {
            if (instruction.op == Op::show) {
                declare(instruction.code, false);
            } else if (instruction.op == Op::local_begin &&
                       instruction.operands[0].bits <= largest_local) {
                declare(instruction.origin, false);
            }
        }
    }
}

void Copies::declare_globals() {
    for (const Global& global : module_.globals) {
        if ((global.flags & PLAIT_THREAD_LOCAL) == 0 && global.size <= largest_global) {
            declare(global.origin, true);
        }
    }
    out_.write("\nstatic void _mirror_globals(void) {{ ");
    for (GlobalId global = 0; global < module_.globals.size(); ++global) {
        mirror(module_.globals[global].origin, fmt::format("_global[{}]", global));
    }
    out_.write("}}\n");
}

void Copies::assign(Origin declaration, const std::string& bits) {
    if (const auto name = names_.find(declaration); name != names_.end()) {
        out_.write("_show({}, {}); ", name->second, bits);
    }
}

void Copies::mirror(Origin declaration, const std::string& address) {
    const auto name = names_.find(declaration);
    if (name == names_.end()) {
        return;
    }
    if (module_.variable_length.contains(declaration)) {
        assign(declaration, address);
    } else {
        out_.write("__plait_mirror({0}, &{1}, sizeof {1}); ", address, name->second);
    }
}

void print_debug_prelude(Output& out, const Module& module) {
    out.write_text(module.type_definitions);
    out.write_text(
        R"(void __plait_mirror(unsigned long long address, void* copy, unsigned long size);
#define _show(copy, bits) __builtin_memcpy(&copy, &(unsigned __int128){bits}, sizeof copy)
)");
}

}  // namespace plait::frontend
