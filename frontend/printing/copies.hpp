#pragma once

#include <map>
#include <string>

#include "frontend/ir/ir.hpp"
#include "frontend/printing/output.hpp"

namespace plait::frontend {

/// In a program printed for a debugger, each of the user's variables has a copy under its own name
/// and type. The program never reads it.
///
///     int i = 7;        __typeof__(int) i;  ...  _show(i, 7u);
///     struct job job;   __typeof__(struct job) job;  ...  __plait_mirror(_3, &job, sizeof job);
class Copies {
public:
    Copies(Output& out, const Module& module) : out_(out), module_(module) {}

    void declare_locals(const Function& function);
    /// Also defines `_mirror_globals`.
    void declare_globals();

    /// Gives a register's copy these bits.
    void assign(Origin declaration, const std::string& bits);
    /// Has the runtime keep the copy equal to the object at `address`.
    void mirror(Origin declaration, const std::string& address);

private:
    void declare(Origin declaration, bool is_global);

    Output& out_;
    const Module& module_;
    std::map<Origin, std::string> names_;
    /// By name.
    std::map<std::string, std::string> types_;
};

/// What such a program needs before the prelude, whose macros must not meet the user's names.
void print_debug_prelude(Output& out, const Module& module);

}  // namespace plait::frontend
