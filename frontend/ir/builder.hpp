#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/ir/ir.hpp"

namespace plait::frontend {

/// Appends to a function. Results are temporaries, assigned once; a variable made by `variable` may
/// be assigned often, and `read` takes a snapshot of it. After a terminator, code goes to a block
/// that nothing reaches, so callers need not ask whether they are in dead code.
class Builder {
public:
    struct Position {
        BlockId block = 0;
        std::size_t index = 0;
    };
    struct Exchange {
        Value succeeded;
        Value found;
    };

    Builder(Module& module, FunctionId function);

    Module& module() { return module_; }
    Function& function() { return function_; }

    /// Where new instructions come from.
    [[nodiscard]] Origin origin() const { return origin_; }
    void set_origin(Origin origin) { origin_ = origin; }

    BlockId new_block() { return function_.add_block(); }
    /// Continues in `block`, which is empty so far.
    void enter(BlockId block);
    void fall_into(BlockId block);
    void fall_into_landmark(BlockId block);
    [[nodiscard]] Position position() const;
    /// Around the blocks of a loop statement; see `Block::nesting`.
    void begin_loop_statement() { ++nesting_; }
    void end_loop_statement() { --nesting_; }
    void set_nesting(unsigned loop_statements) { nesting_ = loop_statements; }

    /// Counts the passes here, if coverage is wanted.
    void probe(ProbeKind kind);

    void jump(BlockId target);
    void branch(Value condition, BlockId if_set, BlockId if_clear);
    void give_back(Value result);
    void fail(plait_failure failure, std::string message);
    void fail_if(Value condition, plait_failure failure, std::string message);
    void refuse(std::string reason);
    void stop();
    /// Runs `then` or `otherwise`, if given, and continues after both.
    void choose(Value condition, const std::function<void()>& then,
                const std::function<void()>& otherwise = {});

    Value variable(unsigned width, std::string name = {});
    void assign(Value variable, Value value);
    Value read(Value variable);

    /// A `width` of 0 means that there is no result.
    Value emit(Instruction instruction, unsigned width = 0);
    Value parameter(unsigned width);
    Value binary(plait_operator op, Value left, Value right);
    Value binary(plait_operator op, Value left, Bits right);
    /// As `binary`, behind a failure for a zero divisor, an overflowing quotient or a bad count.
    Value checked_binary(plait_operator op, Value left, Value right);
    Value resize(Value value, unsigned width, bool is_signed = false);
    Value invert(Value value);
    Value is_nonzero(Value value);
    Value offset(Value address, std::uint64_t bytes);
    Value apply(const PureFunction& pure, std::vector<Value> arguments);

    Value load(Value address, unsigned width, plait_order order = PLAIT_PLAIN);
    void store(Value address, Value value, plait_order order = PLAIT_PLAIN);
    Value update(plait_update kind, Value address, Value operand, plait_order order);
    Exchange compare_exchange(Value address, Value expected, Value desired, plait_order order,
                              plait_order failure_order, bool weak);
    /// Replaces the value at `address` by `change` of it in a retry loop; returns the old one.
    Value update_by_retrying(Value address, unsigned width, plait_order order,
                             const std::function<Value(Value)>& change);
    void fence(plait_order order);
    void copy_bytes(Value target, Value source, Value size);
    void fill_bytes(Value target, Value byte, Value size);
    Value call(FunctionId callee, std::vector<Value> arguments, unsigned width = 0);
    /// `name` is without `__plait_native_`.
    Value call_native(const std::string& name, std::vector<Value> arguments, unsigned width = 0);

    /// Begins a local of a fixed size at an earlier position, which must dominate its uses.
    Value begin_local_at(Position position, std::uint64_t size, unsigned alignment);

private:
    [[nodiscard]] bool wants_probes() const;
    void append(Instruction instruction);
    void terminate(Terminator terminator);

    Module& module_;
    Function& function_;
    BlockId block_ = 0;
    unsigned nesting_ = 0;
    Origin origin_ = 0;
    Origin latest_condition_ = 0;
    /// For a temporary that extends another, that other: tests against zero look through it.
    std::unordered_map<VariableId, Value> narrower_;
};

}  // namespace plait::frontend
