#pragma once

#include <string>

#include "encoder/problem/problem.hpp"

namespace plait::encoder {

/// The cells, each thread's steps, and the goals that are no step; docs/example.md explains a
/// sample. It reads nothing but the problem, and takes a broken one.
std::string print(const Problem& problem);

/// One line, without its end.
std::string print(const Problem& problem, const Step& step);

}  // namespace plait::encoder
