// The instructions by which a step acts on the history. An access picks its store, whose values
// are then in shared memory for its loads and stores, and ends with a weak step.

#include "search/compile/compiler.hpp"

namespace plait::search {

void Compiler::emit_weak(const WeakStep& step, TermId condition) {
    emit({.opcode = Opcode::weak,
          .from = {condition == Terms::yes ? constant(1, 1) : home(condition)},
          .amount = count(code_.weak_steps)});
    code_.weak_steps.push_back(step);
}

void Compiler::emit_pick(const Step& step) {
    // Its weak step is the next that the code gets.
    emit({.opcode = Opcode::pick,
          .target = sharing_.location_variable(step.location),
          .amount = count(code_.weak_steps)});
}

void Compiler::emit_weak_steps(const Step& step) {
    using Act = WeakStep::Act;
    const auto& operation = (*problem_.graph)[step.node].operation;
    const TermId writes = step.footprint.writes;
    if (step.contends()) {
        // The order of sections decides who learns from whom, even if they have nothing in them. An
        // unlock follows from its lock.
        emit_weak({.location = step.location,
                   .order = step.order,
                   .failure_order = step.order_if(false),
                   .reads = step.loads(),
                   .may_write = writes != Terms::no,
                   .surely_writes = writes == Terms::yes,
                   .lags = step.exposure == Exposure::lagging,
                   .is_early = step.is_early || step.kind == StepKind::unlock},
                  writes);
    } else if (step.kind == StepKind::join ||
               (step.kind == StepKind::end && sharing_.legacy_of(at_.thread) != none)) {
        const bool joins = step.kind == StepKind::join;
        emit_weak(
            {joins ? Act::join : Act::end, sharing_.legacy_of(joins ? step.target : at_.thread)});
    } else if (step.kind == StepKind::arrive) {
        emit_weak({.act = Act::arrive,
                   .location = sharing_.round_variable(step.target),
                   .arrivals = problem_.rounds()[step.target].count});
    } else if (step.exposure == Exposure::ordered && operation.kind == EventKind::barrier_arrive) {
        // Any number will do that no round has.
        emit_weak({.act = Act::arrive,
                   .location = sharing_.shared_count() + step.footprint.first_cell,
                   .arrivals = operation.barrier_count});
    } else if (step.exposure == Exposure::ordered) {
        emit_weak(is_fence(problem_, step) ? WeakStep{Act::fence, none, step.order}
                                           : WeakStep{Act::pass, step.location});
    }
    for (const std::uint32_t location : step.overwrites) {
        emit_weak({Act::overwrite, location}, writes);
    }
}

}  // namespace plait::search
