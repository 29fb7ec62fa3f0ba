#include "frontend/assembly/execution.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <string>
#include <utility>

#include "frontend/assembly/meanings/meanings.hpp"

namespace plait::frontend::x86 {
namespace {

const Meaning* find_meaning(const MachineInstruction& instruction) {
    static const auto table = [] {
        std::map<std::pair<std::string_view, std::size_t>, Meaning> all;
        for (const auto family : {arithmetic_meanings, bit_meanings, exchange_meanings,
                                  move_meanings, shift_meanings, system_meanings}) {
            for (const Meaning& meaning : family()) {
                all.emplace(std::pair(meaning.mnemonic, meaning.argument_count), meaning);
            }
        }
        return all;
    }();
    const auto found = table.find({instruction.mnemonic, instruction.arguments.size()});
    return found != table.end() ? &found->second : nullptr;
}

bool uses_stack_pointer(const Argument& argument) {
    return argument.base && argument.base->number == rsp;
}

bool is_in_memory(const Argument& argument) {
    return argument.kind == Argument::Kind::in_memory;
}

/// `lock add $0, (%rsp)` is a cheaper `mfence`.
bool is_stack_fence(const MachineInstruction& instruction) {
    const std::vector<Argument>& arguments = instruction.arguments;
    return instruction.is_locked &&
           llvm::is_contained({"add", "sub", "or", "xor"}, instruction.mnemonic) &&
           arguments.size() == 2 && is_in_memory(arguments[0]) &&
           uses_stack_pointer(arguments[0]) && arguments[1].kind == Argument::Kind::immediate &&
           arguments[1].number == 0 && !arguments[1].operand;
}

bool can_lock(const MachineInstruction& instruction, const Meaning& meaning) {
    return meaning.lock == Meaning::Lock::allowed &&
           (is_in_memory(instruction.arguments[0]) ||
            (instruction.mnemonic == "xchg" && is_in_memory(instruction.arguments[1])));
}

std::string unknown_instruction(const MachineInstruction& instruction) {
    if (instruction.mnemonic.starts_with("movnt") || instruction.mnemonic.starts_with("movdir")) {
        return "`" + instruction.mnemonic + "` is not modelled, since it has a weaker order than " +
               "other stores";
    }
    if (instruction.mnemonic == "syscall") {
        return "the instruction `syscall` is not modelled, but the C library's syscall() is";
    }
    return "the instruction `" + instruction.name() + "` is not modelled";
}

}  // namespace

void execute(Machine& machine, MachineInstruction instruction) {
    // These are the encodings of other instructions.
    if (instruction.is_repeated && llvm::is_contained({"nop", "bsf"}, instruction.mnemonic)) {
        instruction.mnemonic = instruction.mnemonic == "nop" ? "pause" : "tzcnt";
        instruction.is_repeated = false;
    }
    const Meaning* meaning = find_meaning(instruction);
    if (!instruction.obstacle.empty()) {
        machine.refuse(instruction.obstacle);
    } else if (meaning == nullptr) {
        machine.refuse(unknown_instruction(instruction));
    } else if (instruction.is_repeated) {
        machine.refuse("`rep " + instruction.name() + "` is not modelled");
    } else if (instruction.is_locked && !can_lock(instruction, *meaning)) {
        machine.refuse("`lock " + instruction.name() + "` is invalid with these operands");
    } else if (is_stack_fence(instruction)) {
        machine.builder().fence(PLAIT_SEQ_CST);
        machine.write(Flags{});
    } else if (llvm::any_of(instruction.arguments, uses_stack_pointer)) {
        machine.refuse("the stack pointer is not modelled");
    } else {
        meaning->run(machine, instruction);
    }
}

}  // namespace plait::frontend::x86
