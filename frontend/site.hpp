#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "frontend/operands.hpp"

namespace plait::frontend {

enum class SiteKind : std::uint8_t {
    other,
    access,  // text: the lvalue as the user wrote it
    object,  // text: the variable's name
    call,    // text: the callee
    branch,  // text: the condition
    loop,
    failure,   // text: the message
    refusal,   // text: what cannot be modelled, and the way out
    function,  // text: its name; the table ends with these, in the order of their addresses
};

/// How to show the value that an access reads or writes.
enum class ValueFormat : std::uint8_t { unsigned_integer, signed_integer, pointer, floating };

/// A position in the source at which instrumented code calls the runtime.
struct Site {
    SiteKind kind = SiteKind::other;
    ValueFormat format = ValueFormat::unsigned_integer;
    /// In one of plait's library models; a report names the user's call instead.
    bool in_library = false;
    /// Where a macro was expanded, not where it was defined.
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    std::string function;
    std::string text;
    /// Of a variable.
    std::shared_ptr<const Shape> shape = {};
    /// Of an access or a call in the user's code.
    std::shared_ptr<const Operands> operands = {};
    /// In a function that a system header defines.
    bool in_system_header = false;
    /// The function of a system header that the user calls here, if its code has been inlined.
    std::string inlined_call = {};
    /// The compiler has added it, so a trace shows it only if the violation is about it.
    bool is_implicit = false;
    /// An access that `--volatile` applies to.
    bool is_volatile = false;
    /// Stands for the innermost expression or statement that it belongs to; only compared.
    const void* expression = nullptr;
};

/// Indexed by `plait_site`; entry 0 is unused.
using SiteTable = std::vector<Site>;

}  // namespace plait::frontend
