#pragma once

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// The places in the user's code that refuse every run which gets there, and that a run might get
/// to if those before it did not. Must come before the passes, which drop what follows a refusal.
SiteTable reachable_refusals(const Module& module);

}  // namespace plait::frontend
