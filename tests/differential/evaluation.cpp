#include "tests/differential/evaluation.hpp"

#include <algorithm>
#include <stdexcept>

#include "tests/differential/memory.hpp"

namespace plait::differential {

Value apply(const Program& program, Operator op, Value left, Value right) {
    const Value sign = Value{1} << (8 * program.word_bytes - 1);
    if ((op == Operator::divide || op == Operator::remainder) && right == 0) {
        throw Violation{"crash"};
    }
    switch (op) {
        case Operator::add: return left + right;
        case Operator::subtract: return left - right;
        case Operator::multiply: return left * right;
        case Operator::divide: return left / right;
        case Operator::remainder: return left % right;
        case Operator::bit_and: return left & right;
        case Operator::bit_or: return left | right;
        case Operator::bit_xor: return left ^ right;
        case Operator::shift_left:
        case Operator::shift_right:
            if (right >= Value{8} * program.word_bytes) {
                throw Unusable{};
            }
            return op == Operator::shift_left ? left << right : left >> right;
        case Operator::equal: return left == right;
        case Operator::unequal: return left != right;
        case Operator::less: return left < right;
        case Operator::signed_less: return (left ^ sign) < (right ^ sign);
        case Operator::blend: return (left & 0xffff) * 3 / 2 + (right & 0xffff);
        case Operator::replace: return right;
        case Operator::tally: return std::min(left + right, highest_tally);
        case Operator::reached: return left >= right;
        default: throw std::logic_error("not a strict binary operator");
    }
}

Value evaluate(const Program& program, const ThreadState& thread, const Expression& expression) {
    const auto operand = [&](int i) { return evaluate(program, thread, expression.operands[i]); };
    switch (expression.op) {
        case Operator::constant: return truncate(expression.value, program.word_bytes);
        case Operator::read: return thread.registers[expression.value];
        case Operator::null: return 0;
        case Operator::address:
            if (operand(0) >= static_cast<Value>(program.globals[expression.value].length)) {
                throw Unusable{};
            }
            return Memory::address_of(static_cast<int>(expression.value), operand(0));
        case Operator::both: return operand(0) != 0 && operand(1) != 0;
        case Operator::either: return operand(0) != 0 || operand(1) != 0;
        default:
            return truncate(apply(program, expression.op, operand(0), operand(1)),
                            program.word_bytes);
    }
}

}  // namespace plait::differential
