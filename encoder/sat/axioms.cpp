#include "encoder/sat/axioms.hpp"

#include <optional>
#include <stdexcept>

#include "encoder/weak/witnessed_execution.hpp"
#include "runtime/axioms/consistency.hpp"

namespace plait::encoder {

namespace {

class Explanation {
public:
    Explanation(Formula& formula, CoherenceOrder& coherence, std::span<const Move> moves,
                const WitnessedExecution& execution)
        : formula_(formula), coherence_(coherence), moves_(moves), execution_(execution) {}

    void add(const axioms::Link& link) {
        using Relation = axioms::Link::Relation;
        add_event(link.to);
        const StepRef to = move_of(link.to).step;
        const auto location = static_cast<std::uint32_t>(execution_.events[link.to].key.second);

        add_event(link.from);
        const StepRef from = move_of(link.from).step;
        const Step& step = formula_.problem[to];
        if (link.relation == Relation::occurs) {
            return;
        }
        if (link.relation == Relation::meets) {
            deny(is_same_round(formula_.problem[from], step));
        } else if (step.kind != StepKind::access) {
            // An unlock happens before each later lock, whichever lie between.
            deny(formula_.before(from, to));
        } else if (link.relation == Relation::reads_from) {
            deny(coherence_.reads_from(location, from, to));
        } else if (move_of(link.from).writes && move_of(link.to).writes) {
            deny(coherence_.precedes(location, from, to));
        } else {
            deny(link.relation == Relation::misses ? coherence_.misses(location, from, to)
                                                   : ~coherence_.misses(location, to, from));
        }
    }

    const std::vector<Literal>& clause() const { return clause_; }

private:
    const Move& move_of(axioms::Index event) const { return moves_[execution_.move_of[event]]; }
    void deny(Literal fact) { clause_.push_back(~fact); }

    void add_event(axioms::Index event) {
        const Move& move = move_of(event);
        deny(formula_[move.step].executed);
        if (execution_.events[event].is_access()) {
            const Literal writes = coherence_.writes(move.step);
            deny(move.writes ? writes : ~writes);
        }
    }

    Literal is_same_round(const Step& first, const Step& second) {
        Blaster& blaster = formula_.blaster;
        return second.footprint.round == 0
                   ? always
                   : equal(formula_.gates, blaster.bits(first.footprint.round),
                           blaster.bits(second.footprint.round));
    }

    Formula& formula_;
    CoherenceOrder& coherence_;
    std::span<const Move> moves_;
    const WitnessedExecution& execution_;
    std::vector<Literal> clause_;
};

}  // namespace

bool forbid_inconsistency(Formula& formula, CoherenceOrder& coherence,
                          std::span<const Move> moves) {
    const WitnessedExecution execution(formula.problem, moves);
    const std::optional<axioms::Inconsistency> found = axioms::find_inconsistency(execution.events);
    if (!found) {
        return false;
    }
    if (found->links.empty()) {
        throw std::logic_error("a model breaks an axiom that the formula has");
    }
    Explanation explanation(formula, coherence, moves, execution);
    for (const axioms::Link& link : found->links) {
        explanation.add(link);
    }
    formula.sat.add(explanation.clause());
    return true;
}

}  // namespace plait::encoder
