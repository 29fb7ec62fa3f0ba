#pragma once

#include <vector>

#include "tests/differential/program.hpp"

namespace plait::differential {

/// The program is ill-formed, or too large for the oracle.
struct Unusable {};

/// One thread's statements, with calls inlined and jumps for control flow. `create` and `join`
/// name a thread in `link`, and `give_back` ends the thread.
struct FlatThread {
    Block code;
    /// Register 0 starts with the argument.
    int registers = 0;
    bool allocates = false;
    /// It does so in a loop that has no bound, so its blocks have to be used again.
    bool recycles = false;
    /// Before each statement, the registers that may still be read before they are written.
    std::vector<std::vector<Register>> live;
    /// For each statement, whether it jumps back in a loop that writes a register for its next lap.
    std::vector<bool> carries;
};

struct FlatCode {
    /// Main first, then one for each statement that creates a thread.
    std::vector<FlatThread> threads;
    std::vector<Register> observed;
};

FlatCode flatten(const Program& program);

}  // namespace plait::differential
