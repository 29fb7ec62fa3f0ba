#pragma once

#include <string>
#include <vector>

namespace plait::frontend {

/// The status when the linker cannot be started, as a shell has it.
inline constexpr int linker_is_missing = 127;

/// Does what calls of `clang` would, some that compile a C file each and one that links, without
/// the cost of loading Clang again. The calling process compiles and then becomes `linker`, so this
/// is for a fork. It returns only on failure, with an exit status; the reason is on standard error.
int compile_and_link(const std::vector<std::vector<std::string>>& to_compile,
                     const std::vector<std::string>& to_link, const std::string& linker);

}  // namespace plait::frontend
