// One machine instruction, free of LLVM's types.
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/ir/ir.hpp"

namespace plait::frontend::x86 {

/// Why a whole statement cannot be modelled.
class NotModelled : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum RegisterNumber : std::uint8_t { rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8 };
constexpr unsigned register_count = 16;

/// A general-purpose register, or a part of one.
struct Register {
    unsigned number = rax;
    unsigned width = 64;
    /// 8 for `ah` and its kin.
    unsigned shift = 0;

    bool operator==(const Register&) const = default;
};

std::optional<Register> find_register(std::string_view name);
/// Empty if there is no such register.
std::string name_of(Register part);

/// The symbol that stands for an operand whose address or value is only known at run time.
std::string operand_symbol(unsigned operand);
std::optional<unsigned> operand_of_symbol(std::string_view symbol);

struct Argument {
    enum class Kind : std::uint8_t { in_register, in_memory, immediate };

    Kind kind = Kind::immediate;
    unsigned width = 0;
    /// The register, or the base of an address.
    std::optional<Register> base = {};
    std::optional<Register> index = {};
    std::uint64_t scale = 1;
    /// An immediate or a displacement is `number` plus the value of `operand`.
    std::uint64_t number = 0;
    std::optional<unsigned> operand = {};
    /// Added to an address by the instruction itself.
    Value offset = word(0);
    /// Whether the address is relative to the thread pointer.
    bool is_in_fs = false;
};

struct MachineInstruction {
    /// Intel's name. Those with a condition are `setcc`, `cmovcc` and `jcc`.
    std::string mnemonic;
    std::string condition = {};
    /// The destination comes first.
    std::vector<Argument> arguments = {};
    /// The label that a jump names.
    std::string target = {};
    bool is_locked = false;
    bool is_repeated = false;
    /// If not empty, why the instruction cannot be modelled.
    std::string obstacle = {};
    /// Those that stand before it.
    std::vector<std::string> labels = {};

    /// The mnemonic with its condition.
    [[nodiscard]] std::string name() const;
};

/// Adds a line from LLVM's printer for Intel's syntax to `instruction`. That syntax names every
/// size, and has one spelling for each instruction. Returns false if the line has only prefixes.
bool decode(std::string_view line, MachineInstruction& instruction);

}  // namespace plait::frontend::x86
