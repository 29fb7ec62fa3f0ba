// The names that reports use: qualified, but without parameters and template arguments.
#pragma once

#include <string>

#include "frontend/cxx/llvm_ir.hpp"

namespace plait::frontend::cxx {

/// `vector<int>` becomes `vector`, and `operator<<` stays.
std::string without_arguments(llvm::StringRef name);
/// Such as `Stack::push`, `main::lambda` or `vtable for Worker`.
std::string short_name(const llvm::GlobalValue& symbol);
std::string short_name(const llvm::DISubprogram& function);
/// With parameters and template arguments.
std::string full_name(llvm::StringRef symbol);

}  // namespace plait::frontend::cxx
