#pragma once

#include "tests/differential/program.hpp"

/// Programs that, unless they race, do under RC11 just what they do under SC. So the state search
/// can judge them where the enumerator cannot.
namespace plait::differential::rc11 {

/// Makes every atomic access seq_cst. That is not enough for a program with tries, which may fail
/// on an old value.
void make_seq_cst(Program& program);

/// Puts a seq_cst fence on each side of every atomic access and library call.
void add_fences(Program& program);

bool is_strong(const Program& program);

}  // namespace plait::differential::rc11
