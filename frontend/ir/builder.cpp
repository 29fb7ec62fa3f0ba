#include "frontend/ir/builder.hpp"

#include <fmt/core.h>

#include <utility>

#include "frontend/instrument.hpp"
#include "frontend/ir/folding.hpp"
#include "frontend/limits.hpp"

namespace plait::frontend {

using Kind = Terminator::Kind;

Builder::Builder(Module& module, FunctionId function)
    : module_(module), function_(module.functions[function]), origin_(function_.origin) {
    enter(new_block());
}

void Builder::enter(BlockId block) {
    block_ = block;
    function_.blocks[block].origin = origin_;
    function_.blocks[block].nesting = nesting_;
}

void Builder::fall_into(BlockId block) {
    jump(block);
    enter(block);
}

void Builder::fall_into_landmark(BlockId block) {
    fall_into(block);
    function_.blocks[block].is_landmark = true;
}

Builder::Position Builder::position() const {
    return {block_, function_.blocks[block_].instructions.size()};
}

void Builder::terminate(Terminator terminator) {
    if (terminator.origin == 0) {
        terminator.origin = origin_;
    }
    function_.blocks[block_].terminator = std::move(terminator);
    enter(new_block());
}

bool Builder::wants_probes() const {
    return module_.has_probes && !module_.origins[origin_].in_library;
}

void Builder::probe(ProbeKind kind) {
    if (wants_probes()) {
        append({.op = Op::probe, .code = module_.add_probe(kind, origin_)});
    }
}

void Builder::jump(BlockId target) {
    terminate({.kind = Kind::jump, .targets = {target}});
}

void Builder::branch(Value condition, BlockId if_set, BlockId if_clear) {
    Terminator end{.kind = Kind::branch, .targets = {if_set, if_clear}, .value = condition};
    // Further branches at the origin of a condition are the lowering's own.
    if (module_.origins[origin_].kind == SiteKind::branch &&
        std::exchange(latest_condition_, origin_) != origin_ && !condition.is_constant() &&
        wants_probes()) {
        end.probes[0].push_back(module_.add_probe(ProbeKind::condition_holds, origin_));
        end.probes[1].push_back(module_.add_probe(ProbeKind::condition_fails, origin_));
    }
    terminate(std::move(end));
}

void Builder::give_back(Value result) {
    terminate({.kind = Kind::give_back, .value = result});
}

void Builder::fail(plait_failure failure, std::string message) {
    terminate({.kind = Kind::fail,
               .failure = failure,
               .origin = module_.derive_origin(origin_, SiteKind::failure, std::move(message))});
}

void Builder::fail_if(Value condition, plait_failure failure, std::string message) {
    if (!condition.is(0)) {
        choose(condition, [&] { fail(failure, std::move(message)); });
    }
}

void Builder::refuse(std::string reason) {
    terminate({.kind = Kind::refuse,
               .origin = module_.derive_origin(origin_, SiteKind::refusal, std::move(reason)),
               .resumes = static_cast<BlockId>(function_.blocks.size())});
}

void Builder::stop() {
    terminate({.kind = Kind::stop,
               .origin = module_.derive_origin(origin_, SiteKind::failure,
                                               "a function declared noreturn has returned")});
}

void Builder::choose(Value condition, const std::function<void()>& then,
                     const std::function<void()>& otherwise) {
    const BlockId if_set = new_block();
    const BlockId after = new_block();
    const BlockId if_clear = otherwise ? new_block() : after;
    branch(condition, if_set, if_clear);
    enter(if_set);
    then();
    if (otherwise) {
        jump(after);
        enter(if_clear);
        otherwise();
    }
    fall_into(after);
}

Value Builder::variable(unsigned width, std::string name) {
    return function_.add_variable(width, std::move(name));
}

void Builder::assign(Value variable, Value value) {
    append({.op = Op::copy, .operands = {resize(value, variable.width)}, .result = variable.id});
}

Value Builder::read(Value variable) {
    const Value snapshot = function_.add_variable(variable.width);
    assign(snapshot, variable);
    return snapshot;
}

void Builder::append(Instruction instruction) {
    if (instruction.op != Op::probe && ++module_.operations > limits::operations) {
        const Site& site = module_.origins[origin_];
        throw CompileError(fmt::format(
            "{}:{}: error: the code that the test can reach exceeds {} operations here, in '{}'; "
            "make the test smaller\n",
            site.file, site.line, limits::operations, function_.name));
    }
    instruction.origin = origin_;
    function_.blocks[block_].instructions.push_back(std::move(instruction));
}

Value Builder::emit(Instruction instruction, unsigned width) {
    if (const auto folded = fold(instruction, width)) {
        return *folded;
    }
    Value result;
    if (width != 0) {
        result = variable(width);
        instruction.result = result.id;
    }
    append(std::move(instruction));
    return result;
}

Value Builder::parameter(unsigned width) {
    return emit({.op = Op::parameter, .code = function_.parameter_count++}, width);
}

Value Builder::binary(plait_operator op, Value left, Value right) {
    return emit({.op = Op::binary, .operands = {left, right}, .code = op},
                class_of(op) == OperatorClass::comparison ? 1 : left.width);
}

Value Builder::binary(plait_operator op, Value left, Bits right) {
    return binary(op, left, constant(left.width, right));
}

Value Builder::checked_binary(plait_operator op, Value left, Value right) {
    if (class_of(op) == OperatorClass::division) {
        fail_if(binary(PLAIT_EQ, right, 0), PLAIT_FAIL_CRASH, "division by zero");
    }
    if (op == PLAIT_SDIV || op == PLAIT_SREM) {
        const Value is_least = binary(PLAIT_EQ, left, Bits{1} << (left.width - 1));
        fail_if(binary(PLAIT_AND, is_least, binary(PLAIT_EQ, right, ~Bits{0})), PLAIT_FAIL_CRASH,
                "division overflows: the least value of its type is divided by -1");
    }
    if (class_of(op) == OperatorClass::shift) {
        const Value count = right.width < 32 ? resize(right, 32) : right;
        fail_if(binary(PLAIT_ULE, constant(count.width, left.width), count), PLAIT_FAIL_CRASH,
                "shift count is negative or not below " + std::to_string(left.width));
        right = resize(right, left.width);
    }
    return binary(op, left, right);
}

Value Builder::resize(Value value, unsigned width, bool is_signed) {
    const Value result =
        emit({.op = is_signed ? Op::sign_resize : Op::zero_resize, .operands = {value}}, width);
    if (result.is_variable() && width > value.width) {
        narrower_.emplace(result.id, value);
    }
    return result;
}

Value Builder::invert(Value value) {
    return binary(PLAIT_XOR, value, ~Bits{0});
}

Value Builder::is_nonzero(Value value) {
    while (value.is_variable() && narrower_.contains(value.id)) {
        value = narrower_.at(value.id);
    }
    return binary(PLAIT_NE, value, 0);
}

Value Builder::offset(Value address, std::uint64_t bytes) {
    return binary(PLAIT_ADD, address, bytes);
}

Value Builder::apply(const PureFunction& pure, std::vector<Value> arguments) {
    return emit({.op = Op::apply,
                 .operands = std::move(arguments),
                 .code = module_.intern(pure),
                 .may_fault = pure.may_fault},
                pure.result.width);
}

Value Builder::load(Value address, unsigned width, plait_order order) {
    return emit({.op = Op::load, .operands = {address}, .order = order}, width);
}

void Builder::store(Value address, Value value, plait_order order) {
    emit({.op = Op::store, .operands = {address, value}, .order = order});
}

Value Builder::update(plait_update kind, Value address, Value operand, plait_order order) {
    return emit({.op = Op::update, .operands = {address, operand}, .code = kind, .order = order},
                operand.width);
}

Builder::Exchange Builder::compare_exchange(Value address, Value expected, Value desired,
                                            plait_order order, plait_order failure_order,
                                            bool weak) {
    const Value found = variable(expected.width);
    const Value succeeded = emit({.op = Op::compare_exchange,
                                  .operands = {address, expected, desired},
                                  .code = weak ? 1U : 0U,
                                  .order = order,
                                  .failure_order = failure_order,
                                  .found = found.id},
                                 1);
    return {succeeded, found};
}

Value Builder::update_by_retrying(Value address, unsigned width, plait_order order,
                                  const std::function<Value(Value)>& change) {
    const Origin access = origin_;
    const BlockId retry = new_block();
    const BlockId done = new_block();
    const Value seen = variable(width);
    assign(seen, load(address, width, PLAIT_RELAXED));
    fall_into_landmark(retry);
    const Value old = read(seen);
    const Value changed = change(old);
    origin_ = access;
    const Exchange exchange = compare_exchange(address, old, changed, order, PLAIT_RELAXED, false);
    assign(seen, exchange.found);
    branch(exchange.succeeded, done, retry);
    enter(done);
    return old;
}

void Builder::fence(plait_order order) {
    if (order != PLAIT_RELAXED) {
        emit({.op = Op::fence, .order = order});
    }
}

void Builder::copy_bytes(Value target, Value source, Value size) {
    if (!size.is(0)) {
        emit({.op = Op::copy_bytes, .operands = {target, source, size}});
    }
}

void Builder::fill_bytes(Value target, Value byte, Value size) {
    if (!size.is(0)) {
        emit({.op = Op::fill_bytes, .operands = {target, resize(byte, 8), size}});
    }
}

Value Builder::call(FunctionId callee, std::vector<Value> arguments, unsigned width) {
    return emit({.op = Op::call, .operands = std::move(arguments), .code = callee}, width);
}

Value Builder::call_native(const std::string& name, std::vector<Value> arguments, unsigned width) {
    return emit({.op = Op::call_native,
                 .operands = std::move(arguments),
                 .code = module_.intern_native(name)},
                width);
}

Value Builder::begin_local_at(Position position, std::uint64_t size, unsigned alignment) {
    const Value address = variable(address_width);
    auto& instructions = function_.blocks[position.block].instructions;
    instructions.insert(instructions.begin() + static_cast<std::ptrdiff_t>(position.index),
                        {.op = Op::local_begin,
                         .operands = {word(size)},
                         .code = alignment,
                         .result = address.id,
                         .origin = origin_});
    return address;
}

}  // namespace plait::frontend
