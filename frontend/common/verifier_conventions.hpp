// SV-COMP gives some functions a meaning by their names.
#pragma once

#include <string_view>

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// Whether the symbol may be that of such a function, which must then not be inlined.
bool may_follow_convention(std::string_view symbol);

/// The body of each `__VERIFIER_atomic_*` becomes an atomic section, and the `abort()` in
/// `assume_abort_if_not` an assumption that has failed.
void apply_verifier_conventions(Module& module);

}  // namespace plait::frontend
