#include "frontend/common/startup.hpp"

#include <llvm/ADT/StringExtras.h>

#include <utility>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {
namespace {

/// A null-terminated array of strings.
Value add_string_array(Module& module, Origin entry, const std::string& name,
                       const std::vector<std::string>& strings) {
    const Origin origin = module.derive_origin(entry, SiteKind::object, name);
    Global array{.origin = origin, .size = 8 * (strings.size() + 1), .alignment = 8};
    for (std::size_t i = 0; i < strings.size(); ++i) {
        const GlobalId string = module.add_global(
            {.origin = origin, .size = strings[i].size() + 1, .image = strings[i]});
        array.write(address_width * i, global_address(string));
    }
    return global_address(module.add_global(std::move(array)));
}

/// The user wrote no such call, so its site counts as the library's.
Value call_unseen(Builder& builder, FunctionId callee, std::vector<Value> arguments,
                  unsigned width = 0) {
    Module& module = builder.module();
    const Function& function = module.functions[callee];
    builder.set_origin(module.derive_origin(function.origin, SiteKind::call, function.name));
    module.origins.back().in_library = true;
    return builder.call(callee, std::move(arguments), width);
}

}  // namespace

bool only_annotates(std::string_view assembly) {
    llvm::SmallVector<llvm::StringRef> lines;
    llvm::SplitString(assembly, lines, "\n;");
    return llvm::all_of(lines, [](llvm::StringRef line) {
        const auto [directive, rest] = llvm::getToken(line);
        return llvm::is_contained({"", ".ident", ".previous", ".popsection"}, directive) ||
               (llvm::is_contained({".section", ".pushsection"}, directive) &&
                rest.ltrim().starts_with(".note"));
    });
}

bool is_loader_section(std::string_view name) {
    // A priority may follow the name.
    return llvm::is_contained({".preinit_array", ".init_array", ".fini_array", ".ctors", ".dtors"},
                              name.substr(0, name.find('.', 1)));
}

void build_start(Module& module, const Startup& startup) {
    const Origin entry = module.functions[startup.entry].origin;
    module.start = module.add_function("start", entry);
    Builder builder(module, module.start);
    if (startup.refusal) {
        builder.set_origin(*startup.refusal);
        builder.refuse(module.origins[*startup.refusal].text);
    }
    std::vector<std::string> words{"program"};
    words.insert(words.end(), startup.arguments.begin(), startup.arguments.end());
    const std::vector<Value> arguments{constant(32, words.size()),
                                       add_string_array(module, entry, "argv", words),
                                       add_string_array(module, entry, "envp", {})};
    for (const FunctionId constructor : startup.constructors) {
        call_unseen(builder, constructor, arguments);
    }
    const Value status = call_unseen(
        builder, startup.entry, startup.passes_arguments ? arguments : std::vector{word(0)}, 32);
    if (startup.exit) {
        call_unseen(builder, *startup.exit, {status});
        builder.stop();
    } else {
        builder.refuse("plait's library has no model of 'exit'; reinstall plait");
    }
}

void build_calls(Module& module, FunctionId function, const std::vector<FunctionId>& callees) {
    Builder builder(module, function);
    for (const FunctionId callee : callees) {
        call_unseen(builder, callee, {});
    }
    builder.give_back(word(0));
}

void build_thread_local_ends(Module& module, FunctionId function) {
    Builder builder(module, function);
    for (GlobalId id = 0; id < module.globals.size(); ++id) {
        const Global& global = module.globals[id];
        if ((global.flags & PLAIT_THREAD_LOCAL) != 0 && !module.origins[global.origin].in_library) {
            builder.set_origin(global.origin);
            const Value address =
                builder.emit({.op = Op::thread_local_address, .code = id}, address_width);
            builder.emit({.op = Op::local_end, .operands = {address}});
        }
    }
    builder.give_back(word(0));
}

}  // namespace plait::frontend
