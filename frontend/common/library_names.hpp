// What the front end knows about C library functions by name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plait::frontend {

struct LibraryCall {
    std::string name;
    /// The positions of arguments that `name` does not take.
    std::vector<unsigned> dropped = {};
};

/// Maps `__builtin_foo` and the fortified `__foo_chk` to `foo`, and any other name to itself.
LibraryCall library_call(std::string_view name, unsigned argument_count);

/// A function of <math.h> or <complex.h> that takes no pointer.
bool is_math_function(std::string_view name);

/// A program may replace these for the C library too, and not only for itself.
bool is_allocator(std::string_view name);

/// Whether the C library, its maths library or the linker may define the symbol.
bool is_system_symbol(const std::string& name);

/// The message, if calling a function of this name is an assertion failure.
std::optional<std::string> failure_message(const std::string& name);

/// A function that nothing defines, as one call of it shows it.
struct UndefinedFunction {
    std::string name;
    bool is_declared = true;
    /// Its parameters and result are numbers, which is all that `--pure` takes.
    bool is_numeric = false;
    /// Its declaration promises that the result depends on the arguments alone.
    bool is_const = false;
};

/// These end with a way out that works for this name.
std::string undefined_function_refusal(const UndefinedFunction& function);
std::string undefined_variable_refusal(const std::string& name);
/// How the user can supply a function.
std::string way_to_define(const std::string& name);

}  // namespace plait::frontend
