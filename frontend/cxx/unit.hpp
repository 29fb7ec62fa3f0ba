#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>

namespace llvm {
class Module;
}  // namespace llvm

namespace plait::frontend::cxx {

/// One file as Clang's code generator leaves it, with no pass run.
struct IrUnit {
    std::shared_ptr<llvm::Module> module;
    /// Goes before a relative file name in a site; empty for the current directory.
    std::filesystem::path directory = {};
    /// Spelled as in the debug information.
    std::set<std::string, std::less<>> system_headers = {};
    bool is_model = false;
};

/// Attributes of functions, for what the syntax tree says and the IR does not.
inline constexpr const char* tolerates_races_attribute = "plait.tolerates_races";
/// Its value is the name that a system header's asm label has replaced.
inline constexpr const char* plain_name_attribute = "plait.plain_name";

}  // namespace plait::frontend::cxx
