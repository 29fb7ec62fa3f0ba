#include <optional>

#include "search/compile/program.hpp"

namespace plait::search {

namespace {

using Known = std::optional<Word>;

Known value_of(const Instruction& instruction, const std::vector<Known>& known) {
    const Known left = known[instruction.from[0]];
    const Known right = known[instruction.from[1]];
    if (instruction.opcode == Opcode::copy) {
        return left;
    }
    if (instruction.opcode == Opcode::bit_and && (left == 0U || right == 0U)) {
        return 0;
    }
    if (instruction.opcode == Opcode::bit_or && instruction.width == 1 &&
        (left == 1U || right == 1U)) {
        return 1;
    }
    if (instruction.opcode == Opcode::bit_xor && left && right) {
        return *left ^ *right;
    }
    return std::nullopt;
}

/// Propagates that a private cell is 1. True if it then stays 1, and no branch leads to a race
/// goal. The values of other private cells stay unknown, and all other registers are set once.
/// Nothing is carried over a pause, since the cell may have been 0 before it.
bool is_immunity(const Code& code, Register cell) {
    std::vector<Known> known(code.initial.size());
    for (Register each = 0; each < known.size(); ++each) {
        known[each] = code.is_constant[each] ? Known(code.initial[each]) : std::nullopt;
    }
    known[cell] = 1;
    std::vector<Register> derived;
    std::uint32_t transaction = none;
    for (const Block& block : code.blocks) {
        if (block.is_header ||
            (block.pauses && block.transaction != std::exchange(transaction, block.transaction))) {
            for (const Register each : std::exchange(derived, {})) {
                known[each].reset();
            }
        }
        for (const Instruction& instruction : block.instructions.of(code.instructions)) {
            const Known value = value_of(instruction, known);
            if (instruction.to == cell && value != 1U) {
                return false;
            }
            if (instruction.to > code.private_cells) {
                known[instruction.to] = value;
                derived.push_back(instruction.to);
            }
        }
        const auto exits = block.exits.of(code.exits);
        const Known selector = known[block.selector];
        for (const Exit& exit : exits) {
            if (code.blocks[exit.target].is_race &&
                (&exit == &exits.back() || !selector || selector == exit.value)) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace

void find_immunity(ThreadClass& thread_class) {
    for (StepId id = 0; id < thread_class.code.blocks.size(); ++id) {
        const Block& block = thread_class.code.blocks[id];
        thread_class.races_until = block.is_race ? id : thread_class.races_until;
        thread_class.creates_until =
            block.kind == StepKind::create ? id + 1 : thread_class.creates_until;
    }
    if (thread_class.races_until == 0) {
        return;
    }
    // Whether a thread happens after the selected access is first set when it starts.
    for (const Instruction& instruction :
         thread_class.code.blocks[0].instructions.of(thread_class.code.instructions)) {
        if (instruction.to != 0 && instruction.to <= thread_class.code.private_cells &&
            is_immunity(thread_class.code, instruction.to)) {
            thread_class.immunity = instruction.to;
        }
    }
}

}  // namespace plait::search
