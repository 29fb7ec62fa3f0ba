#pragma once

#include "tests/differential/dice.hpp"
#include "tests/differential/program.hpp"

/// Changes that suit a program of any shape.
namespace plait::differential {

/// Has small inputs decide what some statements store or assume, and whether others run at all.
void add_inputs(Dice& dice, Program& program);
/// C then computes some of them from wide ones.
void widen_inputs(Dice& dice, Program& program, InputForm widest);
/// Makes some runs of accesses atomic sections, unless the program has a mutex.
void add_sections(Dice& dice, Program& program);

}  // namespace plait::differential
