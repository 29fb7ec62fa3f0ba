#include <algorithm>

#include "encoder/analysis/dominators.hpp"
#include "encoder/sat/formula.hpp"

/// Each transaction has a literal "reached", which implies that of the transaction before and that
/// the path has not ended in a sink. A step is executed if it is on the path and the cut lies past
/// it. The steps that a path skips keep their place in the order, and do nothing there.
namespace plait::encoder {

namespace {

class ThreadEncoder {
public:
    /// `sole_writers`: for each cell the one thread that writes to it, `none`, or `several`.
    ThreadEncoder(Formula& formula, ThreadId thread, const std::vector<ThreadId>& sole_writers)
        : formula_(formula),
          gates_(formula.gates),
          thread_(thread),
          steps_(formula.problem.threads[thread]),
          literals_(formula.steps[thread]),
          sole_writers_(sole_writers),
          incoming_(steps_.size()),
          chain_(formula.order.add_chain()) {}

    void run() {
        std::vector<Few<StepId, 2>> successors(steps_.size());
        for (StepId id = 0; id < steps_.size(); ++id) {
            for (const Transfer& transfer : steps_[id].next) {
                successors[id].push_back(transfer.target);
            }
        }
        const Dominators dominators(successors);
        literals_.resize(steps_.size());
        for (StepId id = 0; id < steps_.size(); ++id) {
            const Step& step = steps_[id];
            StepLiterals& literals = literals_[id];
            literals.on_path = dominators.on_spine(id) ? always
                               : dominators.rejoins(id)
                                   ? literals_[dominators.immediate(id)].on_path
                                   : any_incoming(id);
            assign_point(id);
            define_parameters(id);
            access_cells(id);
            if (step.enabled != Terms::yes) {
                formula_.sat.add({~literals.executed, formula_.blaster.literal(step.enabled)});
            }
            if (step.kind == StepKind::goal) {
                formula_.goals[step.target] = literals.executed;
            }
            if (is_sink(step.kind)) {
                going_ = gates_.both(going_, ~literals.on_path);
            }
            leave(id);
        }
    }

private:
    struct Incoming {
        StepId from;
        Literal chosen;
        const Transfer* transfer;
    };

    Literal taken(const Incoming& incoming) {
        return gates_.both(literals_[incoming.from].on_path, incoming.chosen);
    }

    Literal any_incoming(StepId id) {
        std::vector<Literal> ways;
        for (const Incoming& incoming : incoming_[id]) {
            ways.push_back(taken(incoming));
        }
        return gates_.any(std::move(ways));
    }

    void assign_point(StepId id) {
        const Step& step = steps_[id];
        if (id == 0 || step.transaction != steps_[id - 1].transaction) {
            const Literal reached = formula_.sat.fresh();
            formula_.sat.add({~reached, going_});
            arrived_ = std::exchange(going_, reached);
            point_ = formula_.add_point(chain_, reached, {thread_, id, id});
        }
        formula_.points[point_].last = id;
        StepLiterals& literals = literals_[id];
        literals.point = literals.effect = point_;
        literals.executed = gates_.both(literals.on_path, going_);
        if (step.may_block() || step.may_race) {
            literals.next =
                gates_.all({literals.on_path, arrived_, ~formula_.order.reached(point_)});
        }
    }

    void define_parameters(StepId id) {
        const Step& step = steps_[id];
        Blaster& blaster = formula_.blaster;
        for (std::size_t index = 0; index < step.parameters.size(); ++index) {
            const TermId parameter = step.parameters[index];
            BitVector value;
            if (step.kind == StepKind::choice) {
                value = choice_below(step.target, formula_.problem.terms.width(parameter));
            }
            for (std::size_t way = 0; step.kind == StepKind::merge && way < incoming_[id].size();
                 ++way) {
                const Incoming& incoming = incoming_[id][way];
                const BitVector& argument = blaster.bits(incoming.transfer->arguments[index]);
                value = way == 0 ? argument : select(gates_, taken(incoming), argument, value);
            }
            blaster.define(parameter, std::move(value));
        }
    }

    BitVector choice_below(std::uint32_t count, unsigned width) {
        if (count == any_value) {
            return formula_.fresh_bits(width);
        }
        BitVector value = formula_.fresh_bits(std::bit_width(count - 1));
        value.resize(width, never);
        formula_.sat.add({~unsigned_less(gates_, solver::constant(width, count - 1), value)});
        return value;
    }

    CellAccess& access_to(CellId cell, StepId id) {
        auto& accesses = formula_.cells[cell].accesses;
        if (accesses.empty() || accesses.back().step != StepRef{thread_, id}) {
            const bool resolved = sole_writers_[cell] == thread_ || sole_writers_[cell] == none;
            accesses.push_back(
                {.step = {thread_, id}, .resolved = resolved && formula_.reductions.pass_through});
        }
        return accesses.back();
    }

    BitVector& own_value(CellId cell) {
        return own_values_.try_emplace(cell, formula_.cells[cell].initial).first->second;
    }

    /// A step whose value does not fit writes nothing and ends its thread. So a model never holds a
    /// value that no run could, which about halves the time of a proof.
    void stop_at_misfit(StepId id) {
        std::vector<Literal> overflows;
        for (const Write& write : steps_[id].writes) {
            const CellCode& code = formula_.cells[write.cell].code;
            const BitVector value = formula_.blaster.bits(write.value);
            overflows.push_back(
                gates_.both(formula_.blaster.literal(write.condition),
                            ~equal(gates_, value, code.expand(code.compress(value)))));
        }
        const Literal misfits =
            gates_.both(literals_[id].on_path, gates_.any(std::move(overflows)));
        if (misfits != never) {
            formula_.misfits.push_back({{thread_, id}, gates_.both(going_, misfits)});
            going_ = gates_.both(going_, ~misfits);
        }
    }

    void access_cells(StepId id) {
        const StepLiterals& literals = literals_[id];
        for (const Read& read : steps_[id].reads) {
            const CellCode& code = formula_.cells[read.cell].code;
            CellAccess& access = access_to(read.cell, id);
            if (!std::exchange(access.reads, true)) {
                access.before =
                    access.resolved ? own_value(read.cell) : formula_.fresh_bits(code.size());
            }
            formula_.blaster.define(read.variable, code.expand(access.before));
        }
        stop_at_misfit(id);
        for (const Write& write : steps_[id].writes) {
            const CellCode& code = formula_.cells[write.cell].code;
            const BitVector value = formula_.blaster.bits(write.value);
            const Literal applies =
                gates_.both(literals.on_path, formula_.blaster.literal(write.condition));
            CellAccess& access = access_to(write.cell, id);
            access.writes = true;
            access.written = code.compress(value);
            access.issued = access.committed = gates_.both(applies, going_);
            access.happens = going_ == formula_.order.reached(point_) ? applies : access.issued;
            if (access.resolved) {
                BitVector& own = own_value(write.cell);
                access.before = own;
                own = own.empty() ? own : select(gates_, access.happens, access.written, own);
            }
        }
    }

    void leave(StepId id) {
        const Step& step = steps_[id];
        if (step.selector != 0) {
            formula_.blaster.bits(step.selector);
        }
        std::vector<Literal> others;
        for (const Transfer& transfer : step.next) {
            Literal chosen;
            if (&transfer == &step.next.back()) {
                chosen = ~gates_.any(others);
            } else {
                const BitVector& selector = formula_.blaster.bits(step.selector);
                chosen = equal(gates_, selector, solver::constant(selector.size(), transfer.value));
                others.push_back(chosen);
            }
            incoming_[transfer.target].push_back({id, chosen, &transfer});
        }
    }

    Formula& formula_;
    solver::Gates& gates_;
    ThreadId thread_;
    const std::vector<Step>& steps_;
    std::vector<StepLiterals>& literals_;
    const std::vector<ThreadId>& sole_writers_;
    std::vector<Few<Incoming>> incoming_;
    std::unordered_map<CellId, BitVector> own_values_;
    std::uint32_t chain_;
    Point point_ = 0;
    /// The thread gets past the latest step, and got to the start of its transaction.
    Literal going_ = always;
    Literal arrived_ = always;
};

}  // namespace

void encode_threads(Formula& formula) {
    std::vector<ThreadId> sole_writers(formula.cells.size(), none);
    for_each_step(formula.problem, [&](StepRef at, const Step& step) {
        for (const Write& write : step.writes) {
            ThreadId& writer = sole_writers[write.cell];
            writer = writer == none || writer == at.thread ? at.thread : several;
        }
    });
    for (ThreadId thread = 0; thread < formula.problem.threads.size(); ++thread) {
        ThreadEncoder(formula, thread, sole_writers).run();
    }
    for (CellState& cell : formula.cells) {
        for (CellAccess& access : cell.accesses) {
            access.point = formula[access.step].point;
        }
    }
}

}  // namespace plait::encoder
