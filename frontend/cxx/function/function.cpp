#include "frontend/cxx/function/function.hpp"

#include <llvm/ADT/PostOrderIterator.h>

#include "frontend/cxx/function/control_flow.hpp"
#include "frontend/cxx/function/instructions.hpp"
#include "frontend/cxx/function/lifetimes.hpp"
#include "frontend/cxx/markers.hpp"

namespace plait::frontend::cxx {
namespace {

std::vector<llvm::BasicBlock*> blocks_in_order(llvm::Function& function) {
    const llvm::ReversePostOrderTraversal<llvm::Function*> order(&function);
    return {order.begin(), order.end()};
}

class BodyLowering {
public:
    explicit BodyLowering(Frame& frame, Value variadics) : frame_(frame), variadics_(variadics) {}

    void run() {
        for (llvm::BasicBlock* block : blocks_) {
            guarded([&] { control_.enter(*block); });
            for (llvm::Instruction& instruction :
                 llvm::make_range(block->getFirstNonPHIIt(), block->end())) {
                guarded([&] { lower(instruction); });
            }
        }
        control_.finish();
    }

private:
    void guarded(llvm::function_ref<void()> work) {
        try {
            work();
        } catch (const NotModelled& reason) {
            builder_.refuse(reason.what());
        }
    }

    void show(llvm::DbgVariableRecord& record) {
        llvm::Value* value = record.getValue();
        if (value == nullptr ||
            llvm::isa<llvm::UndefValue, llvm::GlobalValue, llvm::ConstantExpr>(value)) {
            return;
        }
        const Value bits = frame_.value(value);
        const auto [entry, is_new] = shown_.try_emplace(record.getVariable());
        if (is_new) {
            entry->second = builder_.variable(bits.width);
            const Origin origin = program_.sites().of_variable(frame_.function(), *entry->first);
            builder_.function().variables[entry->second.id].declaration =
                program_.spellings().show(*entry->first, origin) ? origin : 0;
        }
        builder_.assign(entry->second, bits);
    }

    /// A copy from a new object carries its undefined bits along.
    void make_undefined(Value address, Value size) {
        const Value fresh =
            builder_.emit({.op = Op::local_begin, .operands = {size}, .code = 1}, address_width);
        builder_.copy_bytes(address, fresh, size);
        builder_.emit({.op = Op::local_end, .operands = {fresh}});
    }

    void lower_marker(llvm::CallInst& call, Marker marker) {
        if (marker == Marker::local) {
            lifetimes_.begin(call);
        } else if (marker == Marker::end) {
            lifetimes_.end(call);
        } else if (marker == Marker::probe) {
            builder_.probe(ProbeKind::statement);
        } else if (marker == Marker::is_written) {
            // The assembly has defined it.
        } else if (marker == Marker::unset) {
            builder_.choose(builder_.invert(frame_.operand(call, 2)), [&] {
                make_undefined(frame_.operand(call, 0), frame_.operand(call, 1));
            });
        } else if (frame_.operand(call, 1).is(none)) {
            builder_.choose(builder_.invert(frame_.operand(call, 0)),
                            [&] { builder_.refuse(message_of(call).str()); });
        } else if (const auto failure = static_cast<plait_failure>(frame_.operand(call, 1).bits);
                   failure != PLAIT_FAIL_UNINITIALIZED ||
                   !program_.input().leniency.uninitialized_reads) {
            builder_.fail_if(builder_.invert(frame_.operand(call, 0)), failure,
                             message_of(call).str());
        }
    }

    /// Whether the handler for `type` takes the exception; null stands for `catch (...)`.
    Value catches(Value exception, llvm::Constant* type) {
        if (type->isNullValue()) {
            return constant(1, 1);
        }
        return program_.call_model(builder_, "__plait_catches", {exception, frame_.value(type)}, 1);
    }

    /// An exception specification selects what it does not list, with a negative number.
    std::pair<Value, Value> test_clause(Value exception, llvm::Constant* clause) {
        if (!clause->getType()->isArrayTy()) {
            return {catches(exception, clause), program_.type_id(frame_.value(clause))};
        }
        Value is_listed = constant(1, 0);
        for (unsigned i = 0; i < clause->getType()->getArrayNumElements(); ++i) {
            is_listed = builder_.binary(PLAIT_OR, is_listed,
                                        catches(exception, clause->getAggregateElement(i)));
        }
        return {builder_.invert(is_listed), constant(32, ~Bits{0})};
    }

    void lower_landing_pad(llvm::LandingPadInst& pad) {
        const Value exception = program_.pending().take(builder_);
        const Value selector = builder_.variable(32);
        const BlockId selected = builder_.new_block();
        builder_.assign(selector, constant(32, 0));
        if (pad.getNumClauses() != 0 && program_.mentions("pthread_exit")) {
            builder_.choose(
                builder_.binary(PLAIT_EQ, exception, PendingException::thread_exit), [&] {
                    if (pad.getClause(pad.getNumClauses() - 1)->isNullValue()) {
                        builder_.refuse(
                            "pthread_exit is not modelled within `catch (...)`, `noexcept` "
                            "or a std::thread; return from the thread's function instead");
                    }
                    builder_.jump(selected);
                });
        }
        for (unsigned i = 0; i < pad.getNumClauses(); ++i) {
            const std::pair<Value, Value> test = test_clause(exception, pad.getClause(i));
            builder_.choose(test.first, [&] {
                builder_.assign(selector, test.second);
                builder_.jump(selected);
            });
        }
        builder_.fall_into(selected);
        frame_.define(pad, Parts{exception, builder_.read(selector)});
    }

    void lower_any_call(llvm::CallBase& call) {
        if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call)) {
            lower_intrinsic(frame_, *intrinsic, variadics_);
        } else if (call.isInlineAsm()) {
            lower_inline_assembly(frame_, call,
                                  [&](llvm::BasicBlock* target) { control_.take_edge(target); });
        } else {
            const bool may_throw = program_.rewriter().may_throw(call);
            const bool is_tested = may_throw && !call.doesNotReturn();
            const Value mark = is_tested ? PendingException::mark(builder_) : Value();
            guarded([&] { lower_call(frame_, call); });
            if (is_tested) {
                program_.pending().if_set(builder_, [&] { control_.unwind_from(call); }, mark);
            } else if (may_throw) {
                control_.unwind_from(call);
            }
        }
        if (call.isTerminator()) {
            control_.take_edge(call.getSuccessor(0));
        }
    }

    void lower(llvm::Instruction& instruction) {
        for (llvm::DbgVariableRecord& record :
             llvm::filterDbgVars(instruction.getDbgRecordRange())) {
            show(record);
        }
        frame_.move_to(instruction);
        if (const Marker marker = marker_of(&instruction); marker != Marker::none) {
            lower_marker(llvm::cast<llvm::CallInst>(instruction), marker);
        } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            lower_any_call(*call);
        } else if (instruction.isTerminator()) {
            control_.lower_terminator(instruction);
        } else if (auto* pad = llvm::dyn_cast<llvm::LandingPadInst>(&instruction)) {
            lower_landing_pad(*pad);
        } else if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) {
            lower_address(frame_, *address);
        } else if (instruction.isAtomic() ||
                   llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
            lower_access(frame_, instruction);
        } else {
            lower_computation(frame_, instruction);
        }
    }

    Frame& frame_;
    Value variadics_;
    IrProgram& program_ = frame_.program();
    Builder& builder_ = frame_.builder();
    std::vector<llvm::BasicBlock*> blocks_ = blocks_in_order(frame_.function());
    Lifetimes lifetimes_{frame_, blocks_};
    ControlFlow control_{frame_, lifetimes_, blocks_};
    std::map<const llvm::DILocalVariable*, Value> shown_;
};

void copy_annotations(IrProgram& program, const llvm::Function& definition, Function& function) {
    for (const std::string& annotation : program.symbols().annotations_of(definition)) {
        if (llvm::StringRef text = annotation; text.consume_front("plait.stand_in:")) {
            function.stand_ins.push_back(text.str());
        } else if (text == "plait.annotation") {
            function.is_annotation = true;
        }
    }
    function.tolerates_races = definition.hasFnAttribute(tolerates_races_attribute);
}

}  // namespace

void lower_function(IrProgram& program, llvm::Function& definition, FunctionId id) {
    Frame frame(program, definition, id);
    Builder& builder = frame.builder();
    copy_annotations(program, definition, builder.function());
    if (const llvm::DISubprogram* source = definition.getSubprogram();
        source != nullptr && !source->isArtificial()) {
        builder.probe(ProbeKind::function);
    }
    try {
        for (const llvm::Argument& parameter : definition.args()) {
            frame.define_packed(
                parameter, builder.parameter(packed_width(parameter.getType(), frame.layout())));
        }
        BodyLowering(frame, definition.isVarArg() ? builder.parameter(address_width) : word(0))
            .run();
    } catch (const NotModelled& reason) {
        builder.refuse(reason.what());
    }
}

}  // namespace plait::frontend::cxx
