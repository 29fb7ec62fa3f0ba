#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tests/differential/oracle.hpp"
#include "tests/differential/program.hpp"

namespace plait::differential {

/// The line that the printed program writes when it ends in `outcome`.
std::string output_of(const Outcome& outcome);

/// C whose main ends by printing which of `outcomes` it has. It fails an assertion for any other
/// outcome, and for `forbidden`.
std::string print_c(const Program& program, const std::set<Outcome>& outcomes,
                    const std::optional<Outcome>& forbidden = {});

/// One file for many programs, each with its outcomes. The external function `chosen_program` gives
/// the index of the one to run.
std::string print_batch(const std::vector<std::pair<Program, std::set<Outcome>>>& programs);

}  // namespace plait::differential
