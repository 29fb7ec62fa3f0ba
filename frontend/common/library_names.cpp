#include "frontend/common/library_names.hpp"

#include <gnu/lib-names.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/DynamicLibrary.h>

#include <array>
#include <map>
#include <set>

namespace plait::frontend {

LibraryCall library_call(std::string_view name, unsigned argument_count) {
    static const std::map<std::string_view, std::string> processor_models{
        {"__builtin_cpu_init", "__plait_cpu_init"},
        {"__builtin_cpu_is", "__plait_cpu_is"},
        {"__builtin_cpu_supports", "__plait_cpu_supports"},
        {"__builtin_ia32_rdfsbase64", "__plait_thread_pointer"},
        {"__builtin_ia32_rdtsc", "__plait_cycles"},
        {"__builtin_ia32_rdtscp", "__plait_cycles_and_processor"},
        {"__builtin_ia32_xgetbv", "__plait_xgetbv"},
        {"__builtin_readcyclecounter", "__plait_cycles"},
        {"__builtin_thread_pointer", "__plait_thread_pointer"},
        {"__rdtsc", "__plait_cycles"}};
    if (const auto model = processor_models.find(name); model != processor_models.end()) {
        return {model->second};
    }
    llvm::StringRef plain = name;
    plain.consume_front("__builtin_");
    if (!plain.starts_with("__") || !plain.ends_with("_chk")) {
        return {plain.str()};
    }
    plain = plain.drop_front(2).drop_back(4);
    if (plain == "fdelt") {
        return {std::string(name)};
    }
    if (plain.ends_with("asprintf") || plain.ends_with("syslog")) {
        return {plain.str(), {1}};
    }
    if (plain.ends_with("snprintf")) {
        return {plain.str(), {2, 3}};
    }
    if (plain.ends_with("sprintf")) {
        return {plain.str(), {1, 2}};
    }
    if (plain.ends_with("fprintf") || plain.ends_with("dprintf")) {
        return {plain.str(), {1}};
    }
    return {plain.str(), {plain.ends_with("printf") ? 0 : argument_count - 1}};
}

bool is_math_function(std::string_view name) {
    static const std::set<std::string_view> names{
        "acos",    "acosh",  "asin",        "asinh",     "atan",      "atan2",     "atanh",
        "cbrt",    "ceil",   "copysign",    "cos",       "cosh",      "drem",      "erf",
        "erfc",    "exp",    "exp10",       "exp2",      "expm1",     "fabs",      "fdim",
        "finite",  "floor",  "fma",         "fmax",      "fmin",      "fmod",      "hypot",
        "ilogb",   "isinf",  "isnan",       "j0",        "j1",        "jn",        "ldexp",
        "lgamma",  "llrint", "llround",     "log",       "log10",     "log1p",     "log2",
        "logb",    "lrint",  "lround",      "nearbyint", "nextafter", "nextdown",  "nexttoward",
        "nextup",  "pow",    "remainder",   "rint",      "round",     "roundeven", "scalb",
        "scalbln", "scalbn", "significand", "sin",       "sinh",      "sqrt",      "tan",
        "tanh",    "tgamma", "trunc",       "y0",        "y1",        "yn",        "cabs",
        "cacos",   "cacosh", "carg",        "casin",     "casinh",    "catan",     "catanh",
        "ccos",    "ccosh",  "cexp",        "cimag",     "clog",      "conj",      "cpow",
        "cproj",   "creal",  "csin",        "csinh",     "csqrt",     "ctan",      "ctanh"};
    return names.contains(name) || ((name.ends_with('f') || name.ends_with('l')) &&
                                    names.contains(name.substr(0, name.size() - 1)));
}

bool is_allocator(std::string_view name) {
    return llvm::is_contained({"malloc", "calloc", "realloc", "free"}, name);
}

bool is_system_symbol(const std::string& name) {
    static const std::set<std::string_view> from_linker{"_DYNAMIC",     "_GLOBAL_OFFSET_TABLE_",
                                                        "__bss_start",  "__data_start",
                                                        "__dso_handle", "__ehdr_start",
                                                        "__etext",      "__executable_start",
                                                        "_edata",       "_end",
                                                        "_etext",       "_fini",
                                                        "_init",        "_start",
                                                        "data_start",   "edata",
                                                        "end",          "etext"};
    const auto starts_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
    // A look-up in the maths library goes on into the C library.
    static auto libraries = llvm::sys::DynamicLibrary::getPermanentLibrary(LIBM_SO);
    return from_linker.contains(name) ||
           llvm::any_of(std::array{"__start_", "__stop_", "__preinit_array_", "__init_array_",
                                   "__fini_array_"},
                        starts_name) ||
           libraries.getAddressOfSymbol(name.c_str()) != nullptr;
}

std::optional<std::string> failure_message(const std::string& name) {
    if (name == "reach_error" || name == "__VERIFIER_error") {
        return name + "() was called";
    }
    return std::nullopt;
}

std::string way_to_define(const std::string& name) {
    return is_system_symbol(name) ? "define it in the test"
                                  : "add its source file, or define it in the test";
}

std::string undefined_function_refusal(const UndefinedFunction& function) {
    const std::string& name = function.name;
    if (llvm::StringRef(name).contains("setjmp") || llvm::StringRef(name).contains("longjmp")) {
        return "setjmp and longjmp are not modelled; return an error value instead";
    }
    // Most numeric functions of the C library have an effect, or ask the kernel.
    if (is_system_symbol(name)) {
        return "the C library's function '" + name + "' has no model; define it in the test" +
               (function.is_numeric && function.is_const
                    ? ", or call it natively with `--pure " + name + "`"
                    : "");
    }
    if (!function.is_declared) {
        return "the function '" + name +
               "' is not defined, nor even declared; include its header, or add its source file";
    }
    return "the function '" + name + "' is not defined and has no model; " + way_to_define(name) +
           (function.is_numeric ? "; if its result depends only on its arguments, you can instead "
                                  "link its library with -l and give `--pure " +
                                      name + "`"
                                : "");
}

std::string undefined_variable_refusal(const std::string& name) {
    const bool is_section_bound = name.starts_with("__start_") || name.starts_with("__stop_");
    return "the variable '" + name + "' is not defined; " +
           (is_section_bound ? "list the section's entries in an array instead"
                             : way_to_define(name));
}

}  // namespace plait::frontend
