#include "encoder/sat/formula.hpp"

namespace plait::encoder {

namespace {

/// A round is one point: after all its arrivals, and before all its departures.
std::vector<Point> encode_rounds(Formula& formula) {
    const std::vector<Round>& rounds = formula.problem.rounds();
    std::vector<std::map<ThreadId, std::vector<StepRef>>> arrivals(rounds.size());
    for_each_step(formula.problem, [&](StepRef at, const Step& step) {
        if (step.kind == StepKind::arrive) {
            arrivals[step.target][at.thread].push_back(at);
        }
    });
    std::vector<Point> points;
    for (std::size_t round = 0; round < rounds.size(); ++round) {
        std::vector<Literal> threads{rounds[round].can_fill() ? always : never};
        for (const auto& [thread, alternatives] : arrivals[round]) {
            std::vector<Literal> arrived;
            for (const StepRef at : alternatives) {
                arrived.push_back(formula[at].executed);
            }
            threads.push_back(formula.gates.any(std::move(arrived)));
        }
        formula.full_rounds.push_back(formula.gates.all(std::move(threads)));
        points.push_back(
            formula.add_point(formula.order.add_chain(), formula.full_rounds.back(), {}));
    }
    return points;
}

}  // namespace

void encode_synchronisation(Formula& formula) {
    const std::vector<Point> rounds = encode_rounds(formula);
    for_each_step(formula.problem, [&](StepRef at, const Step& step) {
        const StepLiterals& literals = formula[at];
        if (step.kind == StepKind::create) {
            const StepLiterals& start = formula[{step.target, 0}];
            formula.sat.add({~start.executed, literals.executed});
            formula.order.link(literals.effect, start.point, always);
        } else if (step.kind == StepKind::join) {
            const Literal ended = formula.ended(step.target);
            formula.sat.add({~literals.executed, ended});
            if (ended != never) {
                formula.order.link(formula.steps[step.target].back().effect, literals.point,
                                   literals.executed);
            }
        } else if (step.kind == StepKind::arrive) {
            formula.order.link(literals.effect, rounds[step.target], literals.executed);
        } else if (step.kind == StepKind::leave) {
            formula.sat.add({~literals.executed, formula.full_rounds[step.target]});
            formula.order.link(rounds[step.target], literals.point, literals.executed);
        }
    });
}

}  // namespace plait::encoder
