// What each instruction does, by family. Jumps are the interpreter's.
#pragma once

#include <string_view>
#include <vector>

#include "frontend/assembly/instruction.hpp"
#include "frontend/assembly/machine.hpp"

namespace plait::frontend::x86 {

struct Meaning {
    enum class Lock : bool { forbidden, allowed };

    std::string_view mnemonic;
    unsigned argument_count;
    void (*run)(Machine&, const MachineInstruction&);
    Lock lock = Lock::forbidden;
};

using Meanings = std::vector<Meaning>;

Meanings arithmetic_meanings();
Meanings bit_meanings();
Meanings exchange_meanings();
Meanings move_meanings();
Meanings shift_meanings();
Meanings system_meanings();

/// Where `mul`, `div` and their kin keep the upper half of a value of twice the width.
inline Register upper_register(unsigned width) {
    return width == 8 ? Register{rax, 8, 8} : Register{rdx, width};
}

}  // namespace plait::frontend::x86
