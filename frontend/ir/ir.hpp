// A three-address control-flow graph over integers of 1 to 128 bits. It knows nothing of Clang.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "frontend/probe.hpp"
#include "frontend/site.hpp"
#include "runtime/hooks.h"

namespace plait::frontend {

using Bits = plait_bits;
using VariableId = unsigned;
using BlockId = unsigned;
using LoopId = unsigned;
using FunctionId = unsigned;
using GlobalId = unsigned;
using ProbeId = unsigned;
/// An index into `Module::origins`. The printer makes one site of it for each hook call.
using Origin = unsigned;

constexpr unsigned none = std::numeric_limits<unsigned>::max();
constexpr unsigned address_width = 64;
constexpr unsigned widest = 128;

constexpr Bits low_bits(unsigned width) {
    return width >= widest ? ~Bits{0} : (Bits{1} << width) - 1;
}

struct Value {
    enum class Kind : std::uint8_t { constant, variable, global };

    Kind kind = Kind::constant;
    unsigned width = 0;
    unsigned id = 0;
    /// A constant's bits, or the offset from a global's address.
    Bits bits = 0;

    [[nodiscard]] bool is_constant() const { return kind == Kind::constant; }
    [[nodiscard]] bool is_variable() const { return kind == Kind::variable; }
    [[nodiscard]] bool is(Bits number) const { return is_constant() && bits == number; }
    bool operator==(const Value&) const = default;
};

constexpr Value constant(unsigned width, Bits bits) {
    return {Value::Kind::constant, width, 0, bits & low_bits(width)};
}
constexpr Value word(Bits bits) {
    return constant(address_width, bits);
}
constexpr Value global_address(GlobalId global) {
    return {Value::Kind::global, address_width, global, 0};
}

/// Operands are in the order of the hook that the operation becomes.
enum class Op : std::uint8_t {
    copy,
    parameter,  // code: its position
    binary,     // code: a plait_operator
    zero_resize,
    sign_resize,
    apply,                 // code: an index into Module::pure_functions
    thread_local_address,  // code: the global
    show,                  // a register's new value, for a debugger; code: its declaration
    load,
    store,
    update,            // code: a plait_update
    compare_exchange,  // code: whether it is weak
    fence,
    load_bits,
    store_bits,
    copy_bytes,
    fill_bytes,
    local_begin,  // code: the alignment
    local_end,
    call,           // code: the function
    call_indirect,  // the callee is the first operand
    call_native,    // code: an index into Module::natives
    probe,          // code: the probe; no pass lets it change what becomes of other code
};

enum class OpClass : std::uint8_t {
    /// Computes from its operands alone.
    arithmetic,
    /// Has no effect either.
    other_value,
    call,
    other_effect,
};

constexpr OpClass class_of(Op op) {
    switch (op) {
        case Op::binary:
        case Op::zero_resize:
        case Op::sign_resize: return OpClass::arithmetic;
        case Op::copy:
        case Op::parameter:
        case Op::apply:
        case Op::thread_local_address:
        case Op::show: return OpClass::other_value;
        case Op::call:
        case Op::call_indirect:
        case Op::call_native: return OpClass::call;
        case Op::load:
        case Op::store:
        case Op::update:
        case Op::compare_exchange:
        case Op::fence:
        case Op::load_bits:
        case Op::store_bits:
        case Op::copy_bytes:
        case Op::fill_bytes:
        case Op::local_begin:
        case Op::local_end:
        case Op::probe: break;
    }
    return OpClass::other_effect;
}

enum class OperatorClass : std::uint8_t { total, division, shift, comparison };

constexpr OperatorClass class_of(plait_operator op) {
    switch (op) {
        case PLAIT_UDIV:
        case PLAIT_SDIV:
        case PLAIT_UREM:
        case PLAIT_SREM: return OperatorClass::division;
        case PLAIT_SHL:
        case PLAIT_LSHR:
        case PLAIT_ASHR: return OperatorClass::shift;
        case PLAIT_EQ:
        case PLAIT_NE:
        case PLAIT_ULT:
        case PLAIT_ULE:
        case PLAIT_SLT:
        case PLAIT_SLE: return OperatorClass::comparison;
        case PLAIT_ADD:
        case PLAIT_SUB:
        case PLAIT_MUL:
        case PLAIT_AND:
        case PLAIT_OR:
        case PLAIT_XOR: break;
    }
    return OperatorClass::total;
}

struct Instruction {
    Op op = Op::copy;
    std::vector<Value> operands = {};
    unsigned code = 0;
    plait_order order = PLAIT_PLAIN;
    plait_order failure_order = PLAIT_PLAIN;
    VariableId result = none;
    /// The value that a compare-and-exchange found.
    VariableId found = none;
    Origin origin = 0;
    bool recursive = false;
    /// Of `apply`: the call stays even if its result is unused.
    bool may_fault = false;
    /// Its result is idle and may not be the source's, so a debugger must not show it.
    bool is_lost = false;

    /// Then it stays even if its result is unused.
    [[nodiscard]] bool has_effect() const {
        return class_of(op) == OpClass::call || class_of(op) == OpClass::other_effect || may_fault;
    }
};

struct Terminator {
    enum class Kind : std::uint8_t {
        jump,
        branch,  // to the first target if the one-bit value is set
        give_back,
        fail,
        refuse,
        stop,  // follows a call that does not return, such as `exit`
    };

    Kind kind = Kind::stop;
    std::vector<BlockId> targets = {};
    Value value = {};
    plait_failure failure = PLAIT_FAIL_CRASH;
    Origin origin = 0;
    /// As for `__plait_branch`.
    unsigned exits = 0;
    /// What a branch passes on the way to each target.
    std::array<std::vector<ProbeId>, 2> probes = {};
    /// Of a refusal, until the first pass: the code that follows it in the source.
    BlockId resumes = none;
};

struct Phi {
    VariableId result = none;
    /// One for each of the block's predecessors.
    std::vector<Value> incoming;
};

struct Block {
    std::vector<Phi> phis;
    std::vector<Instruction> instructions;
    Terminator terminator;
    std::vector<BlockId> predecessors;
    Origin origin = 0;
    /// Where a loop statement or a label starts. It is kept, so that nested loops stay apart.
    bool is_landmark = false;
    /// It ends with an exception on its way.
    bool unwinds = false;
    /// How many of the source's loop statements are around it.
    unsigned nesting = 0;
    /// The innermost loop that holds the block.
    LoopId loop = none;
};

struct Loop {
    LoopId parent = none;
    BlockId preheader = none;
    BlockId header = none;
    BlockId latch = none;
    bool endless = false;
    /// A function that it calls may end the thread or the program.
    bool may_end_in_call = false;
    /// Two of the header's phis, if `move_first_reads` has changed the loop: whether this is the
    /// first iteration, and the value that the first one reads instead.
    VariableId is_first = none;
    VariableId reread = none;
    /// The header's phis that the loop's own branches and effects depend on. Nothing if one of them
    /// is a counter, so that they cannot go round in a circle.
    std::optional<std::vector<VariableId>> steering = {};
};

struct Variable {
    unsigned width = 0;
    /// The user's name for it, if any.
    std::string name;
    /// If a debugger is to show it.
    Origin declaration = 0;
};

struct Function {
    std::string name;
    Origin origin = 0;
    /// The refusal for a call with fewer than `parameter_count` arguments.
    Origin too_few_arguments = 0;
    unsigned parameter_count = 0;
    std::vector<Variable> variables;
    /// Block 0 is the entry, and no edge leads to it.
    std::vector<Block> blocks;
    std::vector<Loop> loops;
    std::vector<std::string> stand_ins;
    /// An attribute says that its own accesses race with nothing.
    bool tolerates_races = false;
    /// It models one of ThreadSanitizer's annotations, and so may hide a race.
    bool is_annotation = false;
    /// Those that went with a branch whose targets became the same, or with an idle one.
    std::vector<ProbeId> uncounted_probes;

    Value add_variable(unsigned width, std::string variable_name = {});
    BlockId add_block();
    /// Whether `block` is in `loop` or a loop within it. Every block is in `none`.
    [[nodiscard]] bool contains(LoopId loop, BlockId block) const;
    [[nodiscard]] bool is_header(BlockId block) const;
    [[nodiscard]] Value value_of(VariableId variable) const;
};

struct Global {
    Origin origin = 0;
    unsigned flags = 0;
    std::uint64_t size = 0;
    std::uint64_t alignment = 1;
    /// The first bytes; the rest are zero.
    std::string image = {};
    std::vector<plait_relocation> relocations = {};

    /// Replaces `value.width` bits of the image.
    void write(std::uint64_t bit_offset, const Value& value);
    void clear(std::uint64_t offset, std::uint64_t count);
};

/// A C arithmetic type, as printed code spells it.
struct NativeType {
    std::string spelling;
    unsigned width = 0;

    bool operator==(const NativeType&) const = default;
};

/// A mapping that printed code computes natively and that the solver learns from runs.
struct PureFunction {
    NativeType result;
    std::vector<NativeType> parameters;
    /// C over `a0`, `a1`, ...; or, if `is_symbol`, the name of an external function.
    std::string text;
    bool is_symbol = false;
    /// It is the user's, so new arguments may crash it even if nothing reads its result.
    bool may_fault = false;

    bool operator==(const PureFunction&) const = default;
};

struct Module {
    /// A deque, because lowering one function adds others.
    std::deque<Function> functions;
    FunctionId start = none;
    /// The functions whose address is taken, in the order of PLAIT_FUNCTION_ADDRESS.
    std::vector<FunctionId> addressed;
    std::vector<Global> globals;
    std::vector<PureFunction> pure_functions;
    /// Names without `__plait_native_`.
    std::vector<std::string> natives;
    SiteTable origins = SiteTable(1);
    /// The `plait_tolerance` flags of the origins that have any.
    std::map<Origin, unsigned> tolerated;
    /// How many instructions lowering has made.
    std::uint64_t operations = 0;
    bool has_probes = false;
    ProbeTable probes;

    bool for_debugger = false;
    /// If so: the types of the user's variables as printed code spells them, by declaration.
    std::map<Origin, std::string> declared_types;
    std::set<Origin> variable_length;
    std::string type_definitions;

    Origin add_origin(Site site);
    /// The source position of `origin`, with another meaning.
    Origin derive_origin(Origin origin, SiteKind kind, std::string text);
    ProbeId add_probe(ProbeKind kind, Origin origin);
    FunctionId add_function(std::string name, Origin origin);
    GlobalId add_global(Global global);
    Value address_of(FunctionId function);
    unsigned intern(const PureFunction& function);
    unsigned intern_native(const std::string& name);
};

}  // namespace plait::frontend
