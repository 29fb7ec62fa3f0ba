#include "search/compile/compiler.hpp"

#include <stdexcept>

#include "search/races/clock_code.hpp"

namespace plait::search {

namespace {

Opcode opcode_for(Operator op, bool is_wide) {
    if (op == Operator::select || op == Operator::equal) {
        return op == Operator::select ? Opcode::select : Opcode::equal;
    }
    switch (is_wide ? Operator::constant : op) {
        case Operator::add: return Opcode::add;
        case Operator::bit_and: return Opcode::bit_and;
        case Operator::bit_or: return Opcode::bit_or;
        case Operator::bit_xor: return Opcode::bit_xor;
        case Operator::unsigned_less: return Opcode::unsigned_less;
        case Operator::resize: return Opcode::truncate;
        default: return Opcode::evaluate;
    }
}

}  // namespace

Compiler::Compiler(const Problem& problem, const Sharing& sharing, Values& values,
                   bool merges_clocks, const std::set<SharedVariable>& doubtful_marks,
                   const std::set<StepRef>& guesses)
    : problem_(problem),
      sharing_(sharing),
      values_(values),
      merges_clocks_(merges_clocks),
      doubtful_marks_(doubtful_marks),
      guesses_(guesses),
      bindings_(problem.terms.size()) {}

Code Compiler::compile(ThreadId thread) {
    const std::uint32_t step_count = count(problem_.threads[thread]);
    at_.thread = thread;
    constants_.clear();
    computed_.assign(step_count, {});
    add_register(0, true);
    code_.private_cells = count(sharing_.owned_by(thread));
    for (const CellId id : sharing_.owned_by(thread)) {
        const Cell& cell = problem_.cells[id];
        add_register(values_.encode(cell.initial, cell.width), false);
    }
    fresh_marks_ = merges_clocks_ && sharing_.is_for_sets() ? add_register(0, false) : 0;
    for (at_.step = 0; at_.step < step_count; ++at_.step) {
        schedule_terms();
    }
    put_off_crowded_terms();
    for (at_.step = 0; at_.step < step_count; ++at_.step) {
        add_block();
    }
    for (const Step& step : problem_.threads[thread]) {
        if (step.kind == StepKind::back_edge) {
            code_.blocks[step.next[0].target].is_header = true;
        }
    }
    return std::exchange(code_, {});
}

Register Compiler::add_register(Word initial, bool is_constant) {
    code_.initial.push_back(initial);
    code_.is_constant.push_back(is_constant);
    return count(code_.initial) - 1;
}

Register Compiler::constant(Bits value, unsigned width) {
    const Word word = values_.encode(value, width);
    Register& known = constants_[word];
    if (known == 0) {
        known = add_register(word, true);
    }
    return known;
}

void Compiler::schedule(TermId root) {
    problem_.terms.walk(
        root,
        [this](TermId id) {
            Binding& binding = bindings_[id];
            binding.user = binding.user == at_.step ? binding.user : none;
            return binding.thread == at_.thread;
        },
        [this](TermId id) {
            const runtime::Term& term = problem_.terms[id];
            if (term.op == Operator::constant) {
                bindings_[id] = {at_.thread, none, constant(term.constant, term.width)};
                return;
            }
            if (term.op == Operator::variable) {
                throw std::logic_error("a step uses a variable before it is set");
            }
            StepId latest = 0;
            for (const TermId child : term.children()) {
                latest =
                    std::max(latest, bindings_[child].step != none ? bindings_[child].step : 0);
            }
            bindings_[id] = {at_.thread, latest, add_register(0, false), at_.step};
            computed_[latest].push_back(id);
        });
}

void Compiler::schedule_terms() {
    const StepId id = at_.step;
    const Step& step = problem_[at_];
    for (const Read& read : step.reads) {
        bindings_[read.variable] = {at_.thread, id, add_register(0, false)};
    }
    for (const TermId parameter : step.parameters) {
        bindings_[parameter] = {at_.thread, id, add_register(0, false)};
    }
    schedule(step.enabled);
    if (step.contends() || !step.overwrites.empty()) {
        schedule(step.footprint.writes);
    }
    for (const Write& write : step.writes) {
        schedule(write.value);
        schedule(write.condition);
    }
    if (step.next.size() > 1) {
        schedule(step.selector);
    }
    for (const Transfer& transfer : step.next) {
        for (const TermId argument : transfer.arguments) {
            schedule(argument);
        }
    }
}

/// Of a pointer to a large block, a state had better hold that pointer than the address of each
/// word. So if a step would compute many terms, those that only one step needs are left to that.
void Compiler::put_off_crowded_terms() {
    constexpr std::size_t most_early_terms = 64;
    for (auto terms = computed_.rbegin(); terms != computed_.rend(); ++terms) {
        for (auto id = terms->rbegin(); id != terms->rend(); ++id) {
            for (const TermId child : problem_.terms[*id].children()) {
                bindings_[child].user = bindings_[*id].user != none ? bindings_[child].user : none;
            }
        }
    }
    const std::vector<Few<TermId>> early =
        std::exchange(computed_, std::vector<Few<TermId>>(computed_.size()));
    for (StepId step = 0; step < early.size(); ++step) {
        const auto is_put_off = [&](TermId id) {
            return bindings_[id].step != none && bindings_[id].step > step;
        };
        for (const TermId id : early[step]) {
            Binding& binding = bindings_[id];
            if (binding.user != none &&
                (early[step].size() > most_early_terms ||
                 std::ranges::any_of(problem_.terms[id].children(), is_put_off))) {
                binding.step = binding.user;
            }
            computed_[binding.step].push_back(id);
        }
    }
}

void Compiler::emit(Instruction instruction) {
    instruction.step = at_.step;
    code_.instructions.push_back(instruction);
}

void Compiler::emit_term(TermId id) {
    const runtime::Term& term = problem_.terms[id];
    const std::uint8_t operand_width = problem_.terms[term.operands[0]].width;
    Instruction instruction{.opcode = opcode_for(term.op, std::max(term.width, operand_width) > 64),
                            .op = term.op,
                            .width = term.width,
                            .operand_width = operand_width,
                            .to = home(id)};
    std::ranges::transform(term.children(), instruction.from.begin(),
                           [this](TermId child) { return home(child); });
    emit(instruction);
}

void Compiler::emit_waits(const Step& step) {
    if (const Few<RaceSide>* sides = step.may_race ? sharing_.sides(at_) : nullptr) {
        for (const RaceSide& side : *sides) {
            emit({.opcode = Opcode::touch,
                  .target = sharing_.race_variable(side.goal),
                  .amount = side.writes});
        }
    }
    if (step.drains) {
        emit({.opcode = Opcode::drain});
    }
    for (StepRef join = at_; join.step < at_.step + sharing_[at_].joins; ++join.step) {
        if (problem_[join].kind == StepKind::join) {
            emit({.opcode = Opcode::await, .target = problem_[join].target});
        }
    }
    if (step.kind == StepKind::lock && !sharing_.is_brief(step.target)) {
        emit({.opcode = Opcode::lock, .target = sharing_.mutex_variable(step.target)});
    } else if (step.kind == StepKind::leave) {
        const Round& round = problem_.rounds()[step.target];
        emit({.opcode = Opcode::leave,
              .target = sharing_.round_variable(step.target),
              .amount = round.can_fill() ? round.count : none});
    }
}

bool Compiler::is_needless_selection(const Step& step) const {
    if (!is_selection(step)) {
        return false;
    }
    const auto is_doubtful = [this](const Write& write) {
        return doubtful_marks_.contains(write.cell);
    };
    return (merges_clocks_ && !step.steers) ||
           (!doubtful_marks_.empty() &&
            std::ranges::none_of(problem_[{at_.thread, step.next[0].target}].writes, is_doubtful));
}

void Compiler::emit_reads(const Step& step) {
    for (const Read& read : step.reads) {
        const ThreadId owner = sharing_.owner(read.cell);
        const Register owned = sharing_.register_of(read.cell);
        const Register to = home(read.variable);
        if (owner == none) {
            emit({.opcode = Opcode::load, .to = to, .target = read.cell});
        } else if (owner == at_.thread) {
            emit({.to = to, .from = {owned}});
        } else {
            emit({.opcode = Opcode::take, .to = to, .target = owner, .amount = owned});
        }
    }
    if (step.kind == StepKind::choice) {
        emit({.opcode = is_selection(step)            ? Opcode::choose_selection
                        : is_spurious(problem_, step) ? Opcode::choose_spurious
                                                      : Opcode::choose,
              .to = home(step.parameters[0]),
              .amount = is_needless_selection(step) ? 1 : step.target});
    }
}

/// A thread's own cells need no buffer: it sees its stores at once, and nobody else looks.
void Compiler::emit_writes(const Step& step) {
    for (const Write& write : step.writes) {
        const ThreadId owner = sharing_.owner(write.cell);
        const Register owned = sharing_.register_of(write.cell);
        const Register value = home(write.value);
        if (owner == none) {
            emit({.opcode = step.buffered ? Opcode::issue : Opcode::store,
                  .from = {value, home(write.condition)},
                  .target = write.cell});
        } else if (owner != at_.thread) {
            emit({.opcode = Opcode::give, .from = {value}, .target = owner, .amount = owned});
        } else if (write.condition == Terms::yes) {
            emit({.to = owned, .from = {value}});
        } else {
            emit({.opcode = Opcode::select,
                  .to = owned,
                  .from = {home(write.condition), value, owned}});
        }
    }
    for (const CellId id : sharing_.freed_by(step)) {
        const Cell& cell = problem_.cells[id];
        emit(
            {.opcode = Opcode::forget, .from = {constant(cell.initial, cell.width)}, .target = id});
    }
}

void Compiler::emit_clocks(const Step& step) {
    for (const ClockAction& action : clock_actions(problem_, sharing_, step)) {
        const Register condition =
            action.condition == Terms::yes ? constant(1, 1) : home(action.condition);
        const bool passes_on = is_one_of(action.opcode, {Opcode::teach, Opcode::recall});
        emit({.opcode = action.opcode,
              .from = {condition, passes_on ? fresh_marks_ : 0},
              .target = action.target,
              .amount = action.own});
        if (fresh_marks_ != 0 && action.opcode == Opcode::mark) {
            emit({.opcode = Opcode::bit_or,
                  .width = 64,
                  .to = fresh_marks_,
                  .from = {fresh_marks_, constant(Bits{1} << action.target % 64, 64)}});
        } else if (fresh_marks_ != 0 && passes_on) {
            emit({.opcode = Opcode::select,
                  .to = fresh_marks_,
                  .from = {condition, constant(0, 64), fresh_marks_}});
        }
    }
}

void Compiler::emit_effects(const Step& step) {
    if (step.kind == StepKind::unlock && !sharing_.is_brief(step.target)) {
        emit({.opcode = Opcode::unlock, .target = sharing_.mutex_variable(step.target)});
    } else if (step.kind == StepKind::arrive) {
        emit({.opcode = Opcode::arrive, .target = sharing_.round_variable(step.target)});
    } else if (step.kind == StepKind::create) {
        emit({.opcode = Opcode::create, .target = step.target});
    } else if (step.kind == StepKind::stutter) {
        emit_resets(step);
    }
}

/// What is born within an iteration starts afresh each time.
void Compiler::emit_resets(const Step& stutter) {
    for (StepRef at{at_.thread, stutter.target}; at != at_; ++at.step) {
        for (const Read& read : problem_[at].reads) {
            const Cell& cell = problem_.cells[read.cell];
            if (cell.kind == CellKind::ghost || !is_transient(problem_, read.cell, stutter)) {
                continue;
            }
            const Register initial = constant(cell.initial, cell.width);
            if (sharing_.owner(read.cell) == none) {
                emit({.opcode = Opcode::reset, .from = {initial}, .target = read.cell});
            } else {
                emit({.to = sharing_.register_of(read.cell), .from = {initial}});
            }
        }
    }
}

Register Compiler::emit_selector(const Step& step) {
    if (!guesses_.contains(at_)) {
        return step.next.size() > 1 ? home(step.selector) : 0;
    }
    const Register guess = add_register(0, false);
    emit({.opcode = Opcode::guess, .to = guess, .amount = 2});
    return guess;
}

Range Compiler::add_exits(const Step& step) {
    const std::uint32_t first = count(code_.exits);
    for (const Transfer& transfer : step.next) {
        const Step& target = problem_[{at_.thread, transfer.target}];
        const std::uint32_t first_argument = count(code_.arguments);
        for (std::size_t index = 0; index < transfer.arguments.size(); ++index) {
            code_.arguments.emplace_back(home(target.parameters[index]),
                                         home(transfer.arguments[index]));
        }
        const Word value =
            &transfer == &step.next.back()
                ? 0
                : values_.encode(transfer.value, problem_.terms.width(step.selector));
        code_.exits.push_back({value, transfer.target, {first_argument, count(code_.arguments)}});
    }
    return {first, count(code_.exits)};
}

Range Compiler::add_guards(const Step& step) {
    const std::uint32_t first = count(code_.guards);
    for (const CellId mutex : step.mutexes) {
        // The step that takes a mutex has to meet the others that do.
        if (const SharedVariable variable = sharing_.guard(mutex);
            variable != none &&
            (step.footprint.cell_count == 0 || step.footprint.first_cell != mutex)) {
            code_.guards.push_back(variable);
        }
    }
    return {first, count(code_.guards)};
}

/// An event can be several steps, of which the last is the one that races.
Range Compiler::add_sides() {
    const std::uint32_t first = count(code_.sides);
    for (StepRef at = at_; sharing_[at_].pauses && problem_[at].node == problem_[at_].node;) {
        const Step& step = problem_[at];
        if (const Few<RaceSide>* sides = step.may_race ? sharing_.sides(at) : nullptr) {
            code_.sides.insert(code_.sides.end(), sides->begin(), sides->end());
        }
        if (step.may_race || step.next.size() != 1) {
            break;
        }
        at.step = step.next[0].target;
    }
    return {first, count(code_.sides)};
}

Range Compiler::add_marks(const Step& step) {
    const std::uint32_t first = count(code_.marks);
    if (!is_selection(step)) {
        return {first, first};
    }
    for (const Write& write : problem_[{at_.thread, step.next[0].target}].writes) {
        // The condition is that the access is chosen and that none has been selected before it.
        const runtime::Term& condition = problem_.terms[write.condition];
        if (problem_.cells[write.cell].is_mark() && sharing_.owner(write.cell) == none &&
            condition.op == Operator::bit_and &&
            std::count(code_.marks.begin() + first, code_.marks.end(), write.cell) == 0 &&
            std::ranges::count(condition.children(), step.parameters[0]) > 0) {
            code_.marks.push_back(write.cell);
        }
    }
    return {first, count(code_.marks)};
}

bool Compiler::serves(const Step& back_edge) const {
    const runtime::EventGraph& graph = *problem_.graph;
    const runtime::Node& latch = graph[back_edge.node];
    return latch.operation.endless &&
           std::ranges::any_of(problem_.threads[at_.thread], [&](const Step& step) {
               return &step != &back_edge &&
                      (step.may_block() || step.kind == StepKind::back_edge) &&
                      graph.is_within(graph[step.node].context, latch.context);
           });
}

void Compiler::add_block() {
    const Step& step = problem_[at_];
    const std::uint32_t first = count(code_.instructions);
    emit_waits(step);
    if (step.contends()) {
        emit_pick(step);
    }
    emit_reads(step);
    for (const TermId term : computed_[at_.step]) {
        emit_term(term);
    }
    if (step.enabled != Terms::yes) {
        emit({.opcode = Opcode::require, .from = {home(step.enabled)}});
    }
    emit_writes(step);
    if (merges_clocks_) {
        emit_clocks(step);
    }
    if (problem_.is_weak()) {
        emit_weak_steps(step);
    }
    emit_effects(step);
    const Register selector = emit_selector(step);
    code_.blocks.push_back(
        {.kind = step.kind,
         .pauses = sharing_[at_].pauses,
         .serves = step.kind == StepKind::back_edge && serves(step),
         .may_spin = !problem_.settings.livelocks && is_spin(problem_, step),
         .is_dead_end = problem_.has_cycles && step.kind == StepKind::stop &&
                        (*problem_.graph)[step.node].operation.kind == EventKind::assumption_failed,
         .only_races = sharing_.is_in_region(step),
         .guesses = guesses_.contains(at_),
         .is_weak = step.kind == StepKind::choice && (*problem_.graph)[step.node].operation.weak,
         .is_race =
             step.kind == StepKind::goal && problem_.goals[step.target].kind == GoalKind::race,
         .transaction = sharing_[at_].transaction,
         .selector = selector,
         .iteration = step.kind == StepKind::stutter ? step.target : none,
         .instructions = {first, count(code_.instructions)},
         .exits = add_exits(step),
         .guards = add_guards(step),
         .sides = add_sides(),
         .marks = add_marks(step)});
}

}  // namespace plait::search
