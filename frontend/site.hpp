#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace plait::frontend {

enum class SiteKind : std::uint8_t {
    other,
    access,  // text: the lvalue as the user wrote it
    object,  // text: the variable's name
    call,    // text: the callee
    branch,  // text: the condition
    loop,
    failure,  // text: the message
    refusal,  // text: what cannot be modelled, and the way out
};

/// How to show the value that an access reads or writes.
enum class ValueFormat : std::uint8_t { unsigned_integer, signed_integer, pointer, floating };

/// A place in the source at which instrumented code calls the runtime.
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
};

/// Indexed by `plait_site`; entry 0 is unused.
using SiteTable = std::vector<Site>;

}  // namespace plait::frontend
