#include "frontend/common/atomic_updates.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace plait::frontend {

std::optional<Modification> modification(std::string_view name, bool signed_values) {
    const plait_operator less = signed_values ? PLAIT_SLT : PLAIT_ULT;
    return llvm::StringSwitch<std::optional<Modification>>(name)
        .Case("add", Modification{PLAIT_FETCH_ADD, PLAIT_ADD})
        .Case("sub", Modification{PLAIT_FETCH_SUB, PLAIT_SUB})
        .Case("and", Modification{PLAIT_FETCH_AND, PLAIT_AND})
        .Case("or", Modification{PLAIT_FETCH_OR, PLAIT_OR})
        .Case("xor", Modification{PLAIT_FETCH_XOR, PLAIT_XOR})
        .Case("nand", Modification{PLAIT_FETCH_NAND, PLAIT_AND})
        .Case("min", Modification{signed_values ? PLAIT_FETCH_SMIN : PLAIT_FETCH_UMIN, less})
        .Case("max", Modification{signed_values ? PLAIT_FETCH_SMAX : PLAIT_FETCH_UMAX, less})
        .Case("umin", Modification{PLAIT_FETCH_UMIN, PLAIT_ULT})
        .Case("umax", Modification{PLAIT_FETCH_UMAX, PLAIT_ULT})
        .Default(std::nullopt);
}

Value modified(Builder& builder, Modification how, Value old, Value operand) {
    const Value result = builder.binary(how.op, old, operand);
    const auto old_if = [&](Value condition) {
        const Value mask = builder.resize(condition, old.width, true);
        const Value difference = builder.binary(PLAIT_XOR, old, operand);
        return builder.binary(PLAIT_XOR, operand, builder.binary(PLAIT_AND, difference, mask));
    };
    switch (how.update) {
        case PLAIT_EXCHANGE: return operand;
        case PLAIT_FETCH_NAND: return builder.invert(result);
        case PLAIT_FETCH_SMIN:
        case PLAIT_FETCH_UMIN: return old_if(result);
        case PLAIT_FETCH_SMAX:
        case PLAIT_FETCH_UMAX: return old_if(builder.invert(result));
        case PLAIT_FETCH_ADD:
        case PLAIT_FETCH_SUB:
        case PLAIT_FETCH_AND:
        case PLAIT_FETCH_OR:
        case PLAIT_FETCH_XOR: break;
    }
    return result;
}

}  // namespace plait::frontend
