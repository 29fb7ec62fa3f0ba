#pragma once

#include <optional>
#include <string>

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// The first way in which a problem breaks what the provers assume of it. With PLAIT_VALIDATE in
/// the environment, as in the tests, this runs after each pass.
std::optional<std::string> find_flaw(const Problem& problem);

}  // namespace plait::encoder
