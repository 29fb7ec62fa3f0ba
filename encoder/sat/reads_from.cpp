#include <algorithm>

#include "encoder/sat/cell_history.hpp"

namespace plait::encoder {

/// SATCheck's encoding, on the sparse order. A read r has some source, and for writes w and x:
///     rf(w, r)               implies  wrote(w) and w < r and their values are equal
///     rf(w, r) and wrote(x)  imply    x < w or r < x
/// That is quadratic in the writes, for each read.
void CellHistory::read_from(const CellAccess* reader, Literal condition, const BitVector& value,
                            const Writes& candidates) {
    solver::Sat& sat = formula_.sat;
    struct Candidate {
        const CellAccess* write;
        Literal precedes;
    };
    std::vector<Candidate> live;
    bool initial_survives = true;
    for (const CellAccess* write : candidates) {
        const Literal precedes = reader != nullptr ? before(*write, *reader) : always;
        // A certain write that is sure to come before the read hides the earlier ones of its chain.
        if (reader != nullptr && precedes == always && write->happens == always) {
            initial_survives = false;
            std::erase_if(live, [&](const Candidate& earlier) {
                return formula_.order.chain_of(earlier.write->point) ==
                       formula_.order.chain_of(write->point);
            });
        }
        live.push_back({write, precedes});
    }

    std::vector<Literal> sources{~condition};
    if (initial_survives) {
        const Literal from_initial = sources.emplace_back(sat.fresh());
        formula_.equate({from_initial}, value, cell_.initial);
        for (const Candidate& other : live) {
            sat.add({~from_initial, ~other.write->committed, ~other.precedes});
        }
    }
    for (const Candidate& source : live) {
        const Literal from = sources.emplace_back(sat.fresh());
        sat.add({~from, source.write->committed});
        sat.add({~from, source.precedes});
        formula_.equate({from}, value, source.write->written);
        for (const Candidate& other : live) {
            if (other.write != source.write) {
                sat.add({~from, ~other.write->committed, before(*other.write, *source.write),
                         ~other.precedes});
            }
        }
    }
    sat.add(sources);
}

Literal CellHistory::forward(const CellAccess& load, const Writes& own) {
    solver::Gates& gates = formula_.gates;
    std::vector<Literal> waiting;
    BitVector newest = cell_.initial;
    for (const CellAccess* write : own) {
        if (const Literal precedes = before(*write, load); precedes != always) {
            waiting.push_back(gates.both(write->issued, ~gates.both(write->committed, precedes)));
            newest = select(gates, write->issued, write->written, newest);
        }
    }
    const Literal forwards = gates.any(std::move(waiting));
    formula_.equate({forwards, formula_.order.reached(load.point)}, load.before, newest);
    return forwards;
}

}  // namespace plait::encoder
