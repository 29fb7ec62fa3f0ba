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
/// A module's list of runs of bit-fields: a value of the record's type, the first byte and the end.
inline constexpr const char* bit_field_runs_metadata = "plait.bit_field_runs";
/// Its list of the records that may have a member with no value, each as a value of its type.
inline constexpr const char* partly_set_metadata = "plait.partly_set";
/// Those among them that only plait passes and returns in memory.
inline constexpr const char* forced_into_memory_metadata = "plait.forced_into_memory";

}  // namespace plait::frontend::cxx
