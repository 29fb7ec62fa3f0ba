#pragma once

#include "frontend/assembly/instruction.hpp"
#include "frontend/assembly/machine.hpp"

namespace plait::frontend::x86 {

/// Lowers an instruction that is no jump to a label, or refuses it.
void execute(Machine& machine, MachineInstruction instruction);

}  // namespace plait::frontend::x86
