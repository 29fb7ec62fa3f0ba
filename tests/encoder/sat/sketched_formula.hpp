#pragma once

#include <set>
#include <vector>

#include "encoder/sat/formula.hpp"

namespace plait::encoder {

using Outcomes = std::set<std::vector<int>>;

/// The clauses of the threads, and of the other families that a test asks for.
class SketchedFormula {
public:
    using Family = void (*)(Formula&);

    SketchedFormula(const Problem& problem, const std::vector<Family>& families,
                    bool pass_through = true)
        : formula(problem, {.pass_through = pass_through, .narrow_values = false}, {}) {
        encode_threads(formula);
        for (const Family encode : families) {
            encode(formula);
        }
    }

    /// Whether some model whose order has no cycle makes all the literals true.
    bool allows(const std::vector<Literal>& literals) {
        do {
            formula.order.constrain();
            if (formula.sat.solve(literals) != solver::Answer::satisfiable) {
                return false;
            }
        } while (formula.order.forbid_cycles(formula.order.precedence()));
        return true;
    }

    Literal executed(StepRef step) const { return formula[step].executed; }

    /// The values that the terms can have once the main thread has ended.
    Outcomes outcomes(const std::vector<TermId>& observed) {
        Outcomes found;
        while (allows({formula.ended(0)})) {
            std::vector<int> outcome;
            std::vector<Literal> differs;
            for (const TermId term : observed) {
                const BitVector& bits = formula.blaster.bits(term);
                outcome.push_back(static_cast<int>(value_of(formula.sat, bits)));
                for (const Literal bit : bits) {
                    differs.push_back(formula.sat.value(bit) ? ~bit : bit);
                }
            }
            found.insert(std::move(outcome));
            formula.sat.add(differs);
        }
        return found;
    }

    Formula formula;
};

}  // namespace plait::encoder
