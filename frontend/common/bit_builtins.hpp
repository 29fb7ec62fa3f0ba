// Builtins on integers, spelled with operators that the solver interprets.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "frontend/ir/builder.hpp"

namespace plait::frontend {

/// `name` is without `__builtin_`. The result is signed if it is narrower than the call's type.
using BitBuiltin = Value (*)(Builder&, const std::vector<Value>&);
BitBuiltin find_bit_builtin(std::string_view name);

struct Integer {
    Value value;
    bool is_signed = false;
};

struct CheckedResult {
    Value value;
    Value overflows;
};

/// `__builtin_add_overflow` and its relatives, for a result of the given type.
CheckedResult with_overflow_check(Builder& builder, plait_operator op, Integer left, Integer right,
                                  unsigned width, bool is_signed);

}  // namespace plait::frontend
