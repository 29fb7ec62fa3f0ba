#pragma once

#include <optional>
#include <set>
#include <string>

#include "tests/differential/oracle.hpp"
#include "tests/differential/program.hpp"

namespace plait::differential {

/// The line that the printed program writes when it ends in `outcome`.
std::string output_of(const Outcome& outcome);

/// C whose main ends by printing which of `outcomes` it has. It fails an assertion for any other
/// outcome, and for `forbidden`.
std::string print_c(const Program& program, const std::set<Outcome>& outcomes,
                    const std::optional<Outcome>& forbidden = {});

}  // namespace plait::differential
