#include "runtime/native/value.hpp"

#include "runtime/native/machine.hpp"

namespace plait::runtime {

Value::Value(unsigned value_width, plait_value value)
    : bits(value.bits & low_bits(value_width)), term(value.term), width(value_width) {
    if (term != 0 && machine->recorder.width_of(term) != width) {
        term = machine->recorder.term(Operator::resize, width, term);
    }
}

TraceTerm Value::operand() const {
    return term != 0 ? term : machine->recorder.constant(width, bits);
}

Value apply(Operator op, const Value& left, const Value& right) {
    Value result(is_comparison(op) ? 1 : left.width,
                 evaluate(op, left.width, left.bits, right.bits));
    if (left.term != 0 || right.term != 0) {
        result.term = machine->recorder.term(op, result.width, left.operand(), right.operand());
    }
    return result;
}

Value resize(const Value& value, unsigned width) {
    return {width, value.pair()};
}

Value select(const Value& condition, const Value& first, const Value& second) {
    Value result = condition.bits != 0 ? first : second;
    if (condition.term != 0) {
        result.term = machine->recorder.term(Operator::select, result.width, condition.term,
                                             first.operand(), second.operand());
    }
    return result;
}

}  // namespace plait::runtime
