#pragma once

#include "frontend/ir/ir.hpp"
#include "frontend/printing/output.hpp"

namespace plait::frontend {

void print_function(Output& out, const Module& module, FunctionId function);

}  // namespace plait::frontend
