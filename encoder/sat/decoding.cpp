#include "encoder/sat/decoding.hpp"

#include <algorithm>
#include <stdexcept>

namespace plait::encoder {

namespace {

template <class Visit>
void for_each_executed(const Formula& formula, Point point, Visit visit) {
    const PointInfo& info = formula.points[point];
    for (StepRef at{info.thread, info.first}; info.thread != none && at.step <= info.last;
         ++at.step) {
        if (formula.sat.value(formula[at].executed)) {
            visit(at);
        }
    }
}

class Sequencer {
public:
    Sequencer(Formula& formula, LocksBefore& locks, const solver::Order::Precedence& precedence)
        : formula_(formula),
          locks_(locks),
          precedence_(precedence),
          waiting_for_(precedence.size()),
          holders_(formula.problem.mutex_count) {}

    std::optional<std::vector<Point>> run() {
        for (const auto& arcs : precedence_) {
            for (const solver::Order::Arc& arc : arcs) {
                ++waiting_for_[arc.to];
            }
        }
        for (Point point = 0; point < precedence_.size(); ++point) {
            if (waiting_for_[point] == 0 && formula_.sat.value(formula_.order.reached(point))) {
                make_ready(point);
            }
        }
        // Taking a mutex as late as possible lets open sections end first.
        while (!ready_.empty() || admit_lock()) {
            const Point point = ready_.back();
            ready_.pop_back();
            take(point);
        }
        if (acquiring_.empty()) {
            return std::move(sequence_);
        }
        bool refined = false;
        for (const Acquisition& waiter : acquiring_) {
            refined |=
                locks_.separate(*holders_[formula_.problem[waiter.lock].target], waiter.lock);
        }
        if (!refined) {
            throw std::logic_error("a model overlaps critical sections that exclude each other");
        }
        return std::nullopt;
    }

private:
    struct Acquisition {
        Point point;
        StepRef lock;
        bool stays_open;
    };

    void make_ready(Point point) {
        std::optional<StepRef> lock;
        for_each_executed(formula_, point, [&](StepRef at) {
            if (formula_.problem[at].kind == StepKind::lock) {
                lock = at;
            }
        });
        if (lock) {
            acquiring_.push_back({point, *lock, locks_.stays_open(*lock)});
        } else {
            ready_.push_back(point);
        }
    }

    bool admit_lock() {
        for (const bool last_resort : {false, true}) {
            const auto next =
                std::find_if(acquiring_.rbegin(), acquiring_.rend(), [&](const Acquisition& each) {
                    return each.stays_open == last_resort &&
                           !holders_[formula_.problem[each.lock].target];
                });
            if (next != acquiring_.rend()) {
                ready_.push_back(next->point);
                acquiring_.erase(next.base() - 1);
                return true;
            }
        }
        return false;
    }

    void take(Point point) {
        sequence_.push_back(point);
        for_each_executed(formula_, point, [&](StepRef at) {
            const Step& step = formula_.problem[at];
            if (step.kind == StepKind::lock) {
                holders_[step.target] = at;
            } else if (step.kind == StepKind::unlock) {
                holders_[step.target].reset();
            }
        });
        for (const solver::Order::Arc& arc : precedence_[point]) {
            if (--waiting_for_[arc.to] == 0) {
                make_ready(arc.to);
            }
        }
    }

    Formula& formula_;
    LocksBefore& locks_;
    const solver::Order::Precedence& precedence_;
    std::vector<std::uint32_t> waiting_for_;
    std::vector<std::optional<StepRef>> holders_;
    std::vector<Point> ready_;
    std::vector<Acquisition> acquiring_;
    std::vector<Point> sequence_;
};

class Decoder {
public:
    Decoder(Formula& formula, const std::vector<bool>& struck)
        : formula_(formula), problem_(formula.problem), struck_(struck) {
        for (const Misfit& misfit : formula.misfits) {
            if (formula.sat.value(misfit.happens)) {
                misfits_.insert(misfit.step);
            }
        }
    }

    DecodedModel run(const std::vector<Point>& sequence) {
        for (const Point point : sequence) {
            add_point(point);
            if (model_.misfit) {
                return std::move(model_);
            }
        }
        add_goals_at_the_cut();
        return std::move(model_);
    }

private:
    Bits value_of(TermId term) {
        return solver::value_of(formula_.sat, formula_.blaster.bits(term));
    }

    /// A transaction whose step writes straight through its store buffer is taken at the buffer's
    /// point.
    Point effect_of(Point transaction) const {
        Point effect = transaction;
        for_each_executed(formula_, transaction, [&](StepRef at) {
            if (!problem_[at].buffered && formula_[at].effect != transaction) {
                effect = formula_[at].effect;
            }
        });
        return effect;
    }

    void add_point(Point point) {
        const PointInfo& info = formula_.points[point];
        const Point transaction =
            info.in_buffer ? formula_[{info.thread, info.first}].point : point;
        if (effect_of(transaction) == point) {
            for_each_executed(formula_, transaction, [this](StepRef at) { add_step(at); });
        }
        if (info.in_buffer) {
            for_each_executed(formula_, point, [this](StepRef at) {
                if (problem_[at].buffered) {
                    model_.witness.moves.push_back({at, true});
                }
            });
        }
    }

    void add_step(StepRef at) {
        if (model_.misfit) {
            return;
        }
        const Step& step = problem_[at];
        Move& move = model_.witness.moves.emplace_back(Move{at});
        for (const Read& read : step.reads) {
            move.values.push_back(value_of(read.variable));
        }
        if (step.kind == StepKind::choice) {
            move.values.push_back(value_of(step.parameters[0]));
        } else if (step.kind == StepKind::branch) {
            move.values.push_back(value_of(step.selector));
        } else if (step.kind == StepKind::goal) {
            model_.witness.goals.push_back(step.target);
        }
        if (misfits_.contains(at)) {
            model_.misfit = at;
        }
    }

    bool is_met(GoalId goal) const {
        return !struck_[goal] && formula_.sat.value(formula_.goals[goal]);
    }

    void add_goals_at_the_cut() {
        Witness& witness = model_.witness;
        if (problem_.deadlock != none && is_met(problem_.deadlock)) {
            witness.goals.push_back(problem_.deadlock);
            return;
        }
        for (const RaceGoal& race : problem_.races) {
            if (is_met(race.goal)) {
                witness.goals.push_back(race.goal);
                add_racing_pair(race);
                return;
            }
        }
    }

    void add_racing_pair(const RaceGoal& race) {
        std::vector<RaceGoal::Side> next;
        std::ranges::copy_if(race.sides, std::back_inserter(next),
                             [this](const RaceGoal::Side& side) {
                                 return formula_.sat.value(formula_[side.step].next);
                             });
        for (const RaceGoal::Side& first : next) {
            for (const RaceGoal::Side& second : next) {
                if (first.races_with(second)) {
                    model_.witness.moves.insert(model_.witness.moves.end(),
                                                {{first.step}, {second.step}});
                    return;
                }
            }
        }
    }

    Formula& formula_;
    const Problem& problem_;
    const std::vector<bool>& struck_;
    std::set<StepRef> misfits_;
    DecodedModel model_;
};

}  // namespace

std::optional<std::vector<Point>> sequence_of(Formula& formula, LocksBefore& locks,
                                              const solver::Order::Precedence& precedence) {
    return Sequencer(formula, locks, precedence).run();
}

DecodedModel decode(Formula& formula, const std::vector<Point>& sequence,
                    const std::vector<bool>& struck) {
    return Decoder(formula, struck).run(sequence);
}

}  // namespace plait::encoder
