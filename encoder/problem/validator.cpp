#include "encoder/problem/validator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "encoder/problem/printer.hpp"

namespace plait::encoder {

namespace {

class Validator {
public:
    explicit Validator(const Problem& problem)
        : problem_(problem), terms_(problem.terms), known_from_(terms_.size()) {}

    std::optional<std::string> run() {
        for (ThreadId thread = 0; thread < problem_.threads.size() && !flaw_; ++thread) {
            check_thread(thread);
        }
        at_.reset();
        check_goals();
        return flaw_;
    }

private:
    bool require(bool holds, std::string_view otherwise) {
        if (!holds && !flaw_) {
            flaw_ = at_ ? fmt::format("{}, at step {}:{} ({})", otherwise, at_->thread, at_->step,
                                      print(problem_, problem_[*at_]))
                        : std::string(otherwise);
        }
        return holds;
    }

    void check_thread(ThreadId thread) {
        const std::vector<Step>& steps = problem_.threads[thread];
        dominator_.assign(steps.size(), none);
        for (StepId id = 0; id < steps.size() && !flaw_; ++id) {
            // Value sets leave steps behind that nothing leads to, for slicing to drop.
            if (id != 0 && dominator_[id] == none) {
                at_ = {thread, id};
                require(steps[id].kind == StepKind::merge && steps[id].next.empty(),
                        "no transfer leads to a step");
                continue;
            }
            at_ = {thread, id};
            const Step& step = steps[id];
            require((step.kind == StepKind::start) == (id == 0),
                    "a thread must begin with its only start");
            require(id == 0 || steps[dominator_[id]].transaction <= step.transaction,
                    "transactions go backwards");
            check_target(step);
            check_buffering(step);
            check_effects(step);
            check_transfers(steps, step);
        }
    }

    /// How many values the step's target can have. A kind without one ignores it.
    std::size_t range_of_target(const Step& step) const {
        switch (step.kind) {
            case StepKind::create:
            case StepKind::join: return problem_.threads.size();
            case StepKind::lock:
            case StepKind::unlock: return problem_.mutex_count;
            case StepKind::arrive:
            case StepKind::leave: return problem_.rounds().size();
            case StepKind::choice: return none;
            case StepKind::goal: return problem_.goals.size();
            case StepKind::stutter: return std::size_t{at_->step} + 1;
            case StepKind::start:
            case StepKind::end:
            case StepKind::access:
            case StepKind::branch:
            case StepKind::merge:
            case StepKind::back_edge:
            case StepKind::stop: break;
        }
        return std::size_t{none} + 1;
    }

    void check_target(const Step& step) {
        require(step.target < range_of_target(step), "a target is out of range");
        require(step.kind != StepKind::stutter || !problem_.has_cycles,
                "a problem with cycles has a stutter");
        require(step.kind != StepKind::choice || (step.target > 0 && step.parameters.size() == 1),
                "a choice needs alternatives and one parameter");
        for (const auto& [mutex, condition] : step.keeps_locked) {
            require(mutex < problem_.mutex_count, "a mutex is out of range");
        }
    }

    void check_buffering(const Step& step) {
        require(!step.contends() || step.location < problem_.locations.size(),
                "a weak location is out of range");
        require(!step.is_early || step.contends(), "an early store contends with nothing");
        require(has_store_buffers(problem_.settings.model) || (!step.buffered && !step.drains),
                "the model has no store buffers");
        require(!step.buffered || (step.kind == StepKind::access && !step.drains &&
                                   step.reads.empty() && !step.may_block()),
                "a buffered step may only write");
    }

    void check_effects(const Step& step) {
        require(is_visible(step.kind) ||
                    (step.reads.empty() && step.writes.empty() && !step.may_block()),
                "a step that no other thread can notice has effects");
        require(step.parameters.empty() || step.kind == StepKind::merge ||
                    step.kind == StepKind::choice,
                "only merges and choices have parameters");
        for (const TermId parameter : step.parameters) {
            define(parameter);
        }
        for (const Read& read : step.reads) {
            if (define(read.variable) &&
                require(read.cell < problem_.cells.size(), "a cell is out of range")) {
                use(read.variable, problem_.cells[read.cell].width);
            }
        }
        use(step.enabled, 1);
        for (const Write& write : step.writes) {
            if (require(write.cell < problem_.cells.size(), "a cell is out of range")) {
                use(write.value, problem_.cells[write.cell].width);
                use(write.condition, 1);
                require(std::ranges::count(step.writes, write.cell, &Write::cell) == 1,
                        "a step writes a cell twice");
            }
        }
        for (const auto& [mutex, condition] : step.keeps_locked) {
            use(condition, 1);
        }
        if (step.kind == StepKind::branch) {
            use(step.selector);
        }
    }

    bool leads_forwards(const std::vector<Step>& steps, StepId target) {
        if (!require(target > at_->step && target < steps.size(),
                     "a transfer does not go forwards to a step")) {
            return false;
        }
        dominator_[target] = common_dominator(dominator_[target], at_->step);
        return true;
    }

    bool leads_to_header(const std::vector<Step>& steps, StepId target) {
        return require(problem_.has_cycles && target < at_->step &&
                           steps[target].kind == StepKind::merge &&
                           common_dominator(target, at_->step) == target,
                       "a back edge does not lead to a merge that dominates it");
    }

    void check_transfers(const std::vector<Step>& steps, const Step& step) {
        const bool is_last = is_sink(step.kind) || step.kind == StepKind::end;
        require(step.kind == StepKind::branch ? !step.next.empty()
                                              : step.next.size() == (is_last ? 0U : 1U),
                "a step has the wrong number of transfers");
        for (const Transfer& transfer : step.next) {
            if (!(step.kind == StepKind::back_edge ? leads_to_header(steps, transfer.target)
                                                   : leads_forwards(steps, transfer.target))) {
                return;
            }
            const Step& target = steps[transfer.target];
            const std::size_t wanted =
                target.kind == StepKind::merge ? target.parameters.size() : 0;
            if (require(transfer.arguments.size() == wanted, "arguments do not match parameters")) {
                for (std::size_t index = 0; index < wanted; ++index) {
                    use(transfer.arguments[index], width_of(target.parameters[index]));
                }
            }
        }
    }

    void check_goals() {
        const auto is_goal = [this](GoalId goal, GoalKind kind) {
            return goal < problem_.goals.size() && problem_.goals[goal].kind == kind;
        };
        require(problem_.deadlock == none || is_goal(problem_.deadlock, GoalKind::deadlock),
                "the deadlock goal is of another kind");
        for (const RaceGoal& race : problem_.races) {
            require(is_goal(race.goal, GoalKind::race), "a race goal is of another kind");
            for (const auto& [step, writes, plain] : race.sides) {
                require(step.thread < problem_.threads.size() &&
                            step.step < problem_.threads[step.thread].size() &&
                            problem_[step].may_race,
                        "a side of a race is no step that may race");
            }
        }
    }

    StepId common_dominator(StepId first, StepId second) const {
        while (first != none && first != second) {
            StepId& later = first > second ? first : second;
            later = dominator_[later];
        }
        return second;
    }

    unsigned width_of(TermId term) const {
        return term != 0 && term < terms_.size() ? terms_.width(term) : 0;
    }

    bool define(TermId variable) {
        const bool is_fresh =
            width_of(variable) != 0 && terms_[variable].op == Operator::variable &&
            terms_[variable].operands[0] < problem_.variable_count && !known_from_[variable];
        if (require(is_fresh, "what a step defines is no fresh variable")) {
            known_from_[variable] = at_;
        }
        return is_fresh;
    }

    /// Every path to the current step must have defined the term's variables.
    void use(TermId term, unsigned width = 0) {
        if (!require(width_of(term) != 0 && (width == 0 || width_of(term) == width),
                     "a term is missing or has the wrong width")) {
            return;
        }
        const auto is_available = [this](TermId id) {
            const std::optional<StepRef>& from = known_from_[id];
            return terms_.is_constant(id) ||
                   (from && from->thread == at_->thread &&
                    common_dominator(from->step, at_->step) == from->step);
        };
        terms_.walk(
            term, [&](TermId id) { return flaw_ || is_available(id); },
            [this](TermId id) {
                require(terms_[id].op != Operator::variable,
                        "a variable is not defined on every path");
                known_from_[id] = at_;
            });
    }

    const Problem& problem_;
    const Terms& terms_;
    /// By term: the step that defines the variable, or one at which the term was found to be
    /// defined.
    std::vector<std::optional<StepRef>> known_from_;
    /// By step of the current thread: the last one before it that all paths to it pass.
    std::vector<StepId> dominator_;
    std::optional<StepRef> at_;
    std::optional<std::string> flaw_;
};

}  // namespace

std::optional<std::string> find_flaw(const Problem& problem) {
    return Validator(problem).run();
}

}  // namespace plait::encoder
