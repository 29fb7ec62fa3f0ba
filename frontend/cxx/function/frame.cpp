#include "frontend/cxx/function/frame.hpp"

#include "frontend/cxx/function/instructions.hpp"

namespace plait::frontend::cxx {

Value Frame::value_of_constant(llvm::Constant& number) {
    auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&number);
    if (expression == nullptr || llvm::isa<llvm::GEPOperator>(expression)) {
        const Value fixed = program_.objects().value_of(number, layout());
        if (fixed.is_constant() ||
            (program_.module().globals[fixed.id].flags & PLAIT_THREAD_LOCAL) == 0) {
            return fixed;
        }
        return builder_.offset(
            builder_.emit({.op = Op::thread_local_address, .code = fixed.id}, address_width),
            fixed.bits);
    }
    // Such as the difference of two addresses, which is known only once the program runs.
    const Value first = value(expression->getOperand(0));
    return expression->isCast() ? builder_.resize(first, width_of(expression->getType()))
                                : builder_.binary(integer_operator(expression->getOpcode()), first,
                                                  value(expression->getOperand(1)));
}

Value Frame::value(llvm::Value* scalar) {
    width_of(scalar->getType());
    return parts(scalar).front();
}

Parts Frame::parts(llvm::Value* whole) {
    if (auto* number = llvm::dyn_cast<llvm::Constant>(whole)) {
        if (!number->getType()->isStructTy()) {
            return {value_of_constant(*number)};
        }
        Parts elements;
        for (unsigned i = 0; i < number->getType()->getStructNumElements(); ++i) {
            elements.push_back(value(number->getAggregateElement(i)));
        }
        return elements;
    }
    const auto found = values_.find(whole);
    if (found != values_.end()) {
        return found->second;
    }
    // Its instruction was refused. No constant, so that both ways of a test count as reachable.
    Parts unknown;
    for (const ScalarPart& part : scalars_in(whole->getType(), layout())) {
        unknown.push_back(builder_.variable(width_of(part.type)));
    }
    return unknown;
}

Value Frame::packed(llvm::Value* whole) {
    const unsigned width = packed_width(whole->getType(), layout());
    Value bits = constant(width, 0);
    for (const auto& [part, scalar] :
         llvm::zip(scalars_in(whole->getType(), layout()), parts(whole))) {
        bits = builder_.binary(
            PLAIT_OR, builder_.binary(PLAIT_SHL, builder_.resize(scalar, width), 8 * part.offset),
            bits);
    }
    return bits;
}

void Frame::define_packed(const llvm::Value& result, Value bits) {
    Parts elements;
    for (const ScalarPart& part : scalars_in(result.getType(), layout())) {
        elements.push_back(builder_.resize(builder_.binary(PLAIT_LSHR, bits, 8 * part.offset),
                                           width_of(part.type)));
    }
    define(result, std::move(elements));
}

void Frame::move_to(const llvm::Instruction& instruction) {
    const llvm::DILocation* own = instruction.getDebugLoc();
    if (own != nullptr && (own->getLine() != 0 || own->getInlinedAt() != nullptr)) {
        location_ = own;
    }
    const auto [entry, is_new] = origins_.try_emplace(location_);
    if (is_new) {
        entry->second = program_.sites().at(function_, location_);
    }
    builder_.set_origin(entry->second);
}

void Frame::move_to_access(const llvm::Instruction& access, const llvm::Type* type) {
    builder_.set_origin(program_.sites().of_access(access, location_, type));
}

void Frame::move_to_call(const llvm::Instruction& call, const std::string& callee) {
    builder_.set_origin(program_.sites().of_call(call, location_, callee));
}

}  // namespace plait::frontend::cxx
