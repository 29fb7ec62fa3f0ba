#include <llvm/IR/IntrinsicsX86.h>

#include "frontend/common/bit_builtins.hpp"
#include "frontend/common/library_names.hpp"
#include "frontend/cxx/function/instructions.hpp"
#include "frontend/cxx/markers.hpp"

namespace plait::frontend::cxx {
namespace {

namespace id = llvm::Intrinsic;

bool does_nothing(id::ID intrinsic) {
    return llvm::is_contained<std::initializer_list<id::ID>>(
        {id::dbg_declare, id::dbg_value, id::dbg_label, id::donothing,
         id::experimental_noalias_scope_decl, id::invariant_end, id::invariant_start,
         id::lifetime_end, id::lifetime_start, id::prefetch, id::sideeffect, id::stackrestore,
         id::stacksave, id::vaend, id::var_annotation, id::x86_sse2_lfence, id::x86_sse2_pause,
         id::x86_sse_sfence},
        intrinsic);
}

/// The upper half of `first:second << count`, or the lower half of that shifted right.
Value funnel_shift(Builder& builder, const std::vector<Value>& in, bool is_left) {
    const unsigned width = in[0].width;
    const Value count = builder.binary(PLAIT_UREM, in[2], width);
    const Value rest = builder.binary(PLAIT_SUB, constant(width, width - 1), count);
    const plait_operator back = is_left ? PLAIT_LSHR : PLAIT_SHL;
    return builder.binary(
        PLAIT_OR, builder.binary(is_left ? PLAIT_SHL : PLAIT_LSHR, in[is_left ? 0 : 1], count),
        builder.binary(back, builder.binary(back, in[is_left ? 1 : 0], 1), rest));
}

std::optional<Value> on_integers(Builder& builder, id::ID intrinsic, std::vector<Value> in) {
    const auto builtin = [&](const char* name) {
        return builder.resize(find_bit_builtin(name)(builder, in), in[0].width);
    };
    const auto first_if = [&](plait_operator less, bool is_less) {
        return blend(builder, builder.binary(less, in[0], in[1]), in[is_less ? 0 : 1],
                     in[is_less ? 1 : 0]);
    };
    switch (intrinsic) {
        case id::abs: return builtin("abs");
        case id::bitreverse: return builtin("bitreverse");
        case id::bswap: return builtin("bswap");
        case id::ctpop: return builtin("popcount");
        case id::ctlz:
        case id::cttz:
            // Clang also says that zero is undefined where it has tested for zero itself.
            in[1] = constant(32, in[0].width);
            return builtin(intrinsic == id::ctlz ? "clz" : "ctz");
        case id::fshl: return funnel_shift(builder, in, true);
        case id::fshr: return funnel_shift(builder, in, false);
        case id::smin: return first_if(PLAIT_SLT, true);
        case id::smax: return first_if(PLAIT_SLT, false);
        case id::umin: return first_if(PLAIT_ULT, true);
        case id::umax: return first_if(PLAIT_ULT, false);
        case id::ptrmask: return builder.binary(PLAIT_AND, in[0], in[1]);
        case id::is_constant: return constant(1, 0);
        case id::annotation:
        case id::expect:
        case id::expect_with_probability:
        case id::launder_invariant_group:
        case id::ptr_annotation:
        case id::strip_invariant_group: return in[0];
        default: return std::nullopt;
    }
}

/// The bits are those of `llvm::FPClassTest`. Signalling and quiet NaNs are not told apart.
std::string class_test(Bits classes) {
    constexpr std::array tests{"__builtin_isinf(a0)", "__builtin_isnormal(a0)",
                               "__builtin_fpclassify(0, 0, 0, 1, 0, a0)", "a0 == 0"};
    std::string text = (classes & llvm::fcNan) != 0 ? "a0 != a0" : "0";
    for (unsigned i = 0; i < 2 * tests.size(); ++i) {
        if ((classes >> (i + 2) & 1) != 0) {
            const bool is_negative = i < tests.size();
            text += std::string(is_negative ? " || " : " || !") + "__builtin_signbit(a0) && " +
                    tests.at(is_negative ? i : 2 * tests.size() - 1 - i);
        }
    }
    return text;
}

std::optional<Value> on_reals(Frame& frame, llvm::IntrinsicInst& call) {
    const std::vector<llvm::Value*> in(call.arg_begin(), call.arg_end());
    const llvm::Type* type = in[0]->getType();
    if (call.getIntrinsicID() == id::is_fpclass) {
        return apply_natively(frame, {{"_Bool", 1}, {}, class_test(frame.value(in[1]).bits)},
                              in[0]);
    }
    const NativeType result = native_type(call.getType());
    if (call.getIntrinsicID() == id::fmuladd) {
        return apply_natively(frame, {result, {}, "a0 * a1 + a2"}, in);
    }
    std::string name = id::getBaseName(call.getIntrinsicID()).split('.').second.str();
    name = name == "minnum" ? "fmin" : name == "maxnum" ? "fmax" : name;
    if (!is_math_function(name) || type->isFP128Ty() || type->isHalfTy()) {
        return std::nullopt;
    }
    name += type->isFloatTy() ? "f" : type->isDoubleTy() ? "" : "l";
    return apply_natively(frame, {result, {}, name, true}, in);
}

void lower_transfer(Frame& frame, llvm::MemIntrinsic& call) {
    Builder& builder = frame.builder();
    const Value target = frame.operand(call, 0);
    const Value source = frame.operand(call, 1);
    const Value size = builder.resize(frame.operand(call, 2), address_width);
    frame.move_to_access(call, call.getType());
    if (llvm::isa<llvm::MemSetInst>(call)) {
        builder.fill_bytes(target, source, size);
    } else {
        builder.copy_bytes(target, source, size);
    }
}

/// Returns false if it is none of those that do more than compute.
bool lower_effect(Frame& frame, llvm::IntrinsicInst& call, Value variadics) {
    Builder& builder = frame.builder();
    const auto from_model = [&](const char* name) {
        frame.define(call, frame.program().call_model(builder, name, {}, address_width));
    };
    switch (call.getIntrinsicID()) {
        case id::trap:
        case id::debugtrap:
            builder.fail(PLAIT_FAIL_CRASH,
                         "__builtin_trap() was reached, or the end of a function that has to "
                         "return a value");
            break;
        case id::ubsantrap:
            builder.fail(PLAIT_FAIL_CRASH, "signed overflow is made to trap");
            break;
        case id::assume:
            builder.fail_if(builder.invert(frame.operand(call, 0)), PLAIT_FAIL_CRASH,
                            "the argument of __builtin_assume() is false");
            break;
        case id::x86_sse2_mfence: builder.fence(PLAIT_SEQ_CST); break;
        case id::vastart: builder.store(frame.operand(call, 0), variadics); break;
        case id::vacopy:
            builder.store(frame.operand(call, 0),
                          builder.load(frame.operand(call, 1), address_width));
            break;
        case id::threadlocal_address: frame.define(call, frame.operand(call, 0)); break;
        case id::eh_typeid_for:
            frame.define(call, frame.program().type_id(frame.operand(call, 0)));
            break;
        case id::objectsize:
            frame.define(call, constant(width_of(call.getType()),
                                        frame.operand(call, 1).is(0) ? ~Bits{0} : 0));
            break;
        case id::get_rounding: frame.define(call, constant(32, 1)); break;
        case id::readcyclecounter:
        case id::x86_rdtsc: from_model("__plait_cycles"); break;
        case id::thread_pointer: from_model("__plait_thread_pointer"); break;
        default: return false;
    }
    return true;
}

}  // namespace

void lower_intrinsic(Frame& frame, llvm::IntrinsicInst& call, Value variadics) {
    if (does_nothing(call.getIntrinsicID()) || lower_effect(frame, call, variadics)) {
        return;
    }
    if (auto* transfer = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
        return lower_transfer(frame, *transfer);
    }
    if (auto* checked = llvm::dyn_cast<llvm::WithOverflowInst>(&call)) {
        const bool is_signed = checked->isSigned();
        const Value left = frame.operand(call, 0);
        const auto [value, overflows] = with_overflow_check(
            frame.builder(), integer_operator(checked->getBinaryOp()), {left, is_signed},
            {frame.operand(call, 1), is_signed}, left.width, is_signed);
        return frame.define(call, Parts{value, overflows});
    }
    std::optional<Value> result;
    const llvm::Type* type = call.arg_empty() ? call.getType() : call.getArgOperand(0)->getType();
    if (!call.arg_empty() && type->isIntOrPtrTy()) {
        // The others are those of annotations, whose text is no part of the program.
        std::vector<Value> arguments;
        for (llvm::Value* argument : call.args()) {
            if (arguments.empty() || argument->getType()->isIntegerTy()) {
                arguments.push_back(frame.value(argument));
            }
        }
        result = on_integers(frame.builder(), call.getIntrinsicID(), std::move(arguments));
    } else if (!call.arg_empty() && type->isFloatingPointTy() && !call.getType()->isStructTy()) {
        result = on_reals(frame, call);
    }
    if (!result) {
        throw NotModelled("the builtin behind `" + id::getBaseName(call.getIntrinsicID()).str() +
                          "` is not modelled; write it in standard C++");
    }
    frame.define(call, frame.builder().resize(*result, width_of(call.getType())));
}

}  // namespace plait::frontend::cxx
