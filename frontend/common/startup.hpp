// What a C runtime does around `main`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

struct Startup {
    FunctionId entry = none;
    /// Whether the entry function takes `argc` and `argv`; otherwise it gets a null pointer.
    bool passes_arguments = true;
    std::vector<std::string> arguments;
    std::vector<FunctionId> constructors;
    std::optional<FunctionId> exit;
    /// A static initialiser that cannot be modelled: the program is refused before it starts.
    std::optional<Origin> refusal;
};

inline constexpr const char* loader_table_refusal =
    "functions listed in a section for the loader are not run; give them the attribute "
    "`constructor` or `destructor` instead";
inline constexpr const char* file_assembly_refusal =
    "assembly outside a function is not modelled; leave it out of the test build, and define in C "
    "what it defines";

/// Whether assembly outside any function defines and renames nothing.
bool only_annotates(std::string_view assembly);
/// Such as `.init_array`.
bool is_loader_section(std::string_view name);

void build_start(Module& module, const Startup& startup);

/// Gives `function` a body that calls each of `callees`.
void build_calls(Module& module, FunctionId function, const std::vector<FunctionId>& callees);

/// Gives `function` a body that ends the running thread's copy of each of the user's thread-locals.
void build_thread_local_ends(Module& module, FunctionId function);

}  // namespace plait::frontend
