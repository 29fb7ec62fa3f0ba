#include "encoder/sat/sat_prover.hpp"

#include <algorithm>
#include <sstream>

#include "encoder/sat/axioms.hpp"
#include "encoder/sat/coherence.hpp"
#include "encoder/sat/deadlock.hpp"
#include "encoder/sat/decoding.hpp"

namespace plait::encoder {

struct SatProver::State {
    State(const Problem& problem, const Reductions& reductions, bool keep_clauses)
        : formula(problem, reductions, {.keep_clauses = keep_clauses}) {}

    /// A literal that asks for `goal`; setting it false strikes the goal off.
    Literal wish_for(Literal goal) {
        if (goal == never) {
            return never;
        }
        const Literal wish = formula.sat.fresh();
        formula.sat.add({~wish, goal});
        return wish;
    }

    Formula formula;
    std::optional<LocksBefore> locks;
    std::optional<CoherenceOrder> coherence;
    /// For the goals, and then for the misfits.
    std::vector<Literal> wishes;
    std::vector<bool> struck;
};

SatProver::SatProver(const Problem& problem, const Reductions& reductions,
                     std::function<bool()> interrupted, bool keep_clauses)
    : state_(std::make_unique<State>(problem, reductions, keep_clauses)) {
    Formula& formula = state_->formula;
    formula.sat.set_interrupt(std::move(interrupted));
    encode_threads(formula);
    if (has_store_buffers(problem.settings.model)) {
        encode_store_buffers(formula);
    }
    encode_synchronisation(formula);
    encode_memory(formula);
    encode_races(formula);
    CoherenceOrder& coherence = state_->coherence.emplace(formula);
    encode_deadlock(formula, state_->locks.emplace(formula), coherence);

    for (const Literal goal : formula.goals) {
        state_->wishes.push_back(state_->wish_for(goal));
    }
    for (const Misfit& misfit : formula.misfits) {
        state_->wishes.push_back(state_->wish_for(misfit.happens));
    }
    formula.sat.add(state_->wishes);
    state_->struck.resize(formula.goals.size());
}

SatProver::~SatProver() = default;

std::uint64_t SatProver::variables() const {
    return state_->formula.sat.variable_count();
}

std::uint64_t SatProver::clauses() const {
    return state_->formula.sat.clause_count();
}

std::string SatProver::dimacs() const {
    std::ostringstream text;
    state_->formula.sat.write_dimacs(text);
    return std::move(text).str();
}

void SatProver::strike(GoalId goal) {
    if (!state_->struck[goal]) {
        state_->struck[goal] = true;
        state_->formula.sat.add({~state_->wishes[goal]});
    }
}

Answer SatProver::find(std::uint64_t budget, Witness& witness) {
    Formula& formula = state_->formula;
    // A conflict costs more in a larger formula, and so does each model that has to be refined.
    const std::uint64_t conflict_cost = 50 + variables() / 200;
    const std::uint64_t model_cost = 100 + variables() / 2;
    for (std::uint64_t spent = 0; spent < budget; spent += model_cost) {
        formula.order.constrain();
        state_->coherence->constrain();
        ++calls_;
        const std::uint64_t conflicts =
            std::min<std::uint64_t>((budget - spent) / conflict_cost + 1, 1U << 30);
        const std::uint64_t earlier = formula.sat.conflict_count();
        const solver::Answer answer = formula.sat.solve({}, static_cast<std::int64_t>(conflicts));
        spent += conflict_cost * (formula.sat.conflict_count() - earlier);
        if (answer != solver::Answer::satisfiable) {
            return answer == solver::Answer::unsatisfiable ? Answer::nothing : Answer::unknown;
        }
        const solver::Order::Precedence precedence = formula.order.precedence();
        if (formula.order.forbid_cycles(precedence) || state_->coherence->forbid_cycles()) {
            continue;
        }
        const auto sequence = sequence_of(formula, *state_->locks, precedence);
        if (!sequence) {
            continue;
        }
        DecodedModel model = decode(formula, *sequence, state_->struck);
        if (formula.problem.is_weak()) {
            state_->coherence->describe(model.witness.moves);
            if (forbid_inconsistency(formula, *state_->coherence, model.witness.moves)) {
                continue;
            }
        }
        witness = std::move(model.witness);
        std::erase_if(witness.goals, [this](GoalId goal) { return state_->struck[goal]; });
        for (const GoalId goal : witness.goals) {
            strike(goal);
        }
        // The code stays too narrow until the problem is built again, so keep clear of the write.
        for (const Misfit& misfit : formula.misfits) {
            if (misfit.step == model.misfit) {
                formula.sat.add({~misfit.happens});
            }
        }
        return Answer::witness;
    }
    return Answer::unknown;
}

}  // namespace plait::encoder
