#pragma once

#include <vector>

#include "encoder/types.hpp"
#include "solver/bit_vector.hpp"

namespace plait::encoder {

using solver::BitVector;
using solver::Literal;

/// Turns terms into circuits.
class Blaster {
public:
    Blaster(const Terms& terms, solver::Gates& gates)
        : terms_(terms), gates_(gates), circuits_(terms.size()) {}

    void define(TermId variable, BitVector bits) { circuits_[variable] = std::move(bits); }
    /// All its variables must have been defined.
    const BitVector& bits(TermId term);
    Literal literal(TermId term) { return bits(term)[0]; }

private:
    BitVector build(const runtime::Term& term);

    const Terms& terms_;
    solver::Gates& gates_;
    std::vector<BitVector> circuits_;
};

}  // namespace plait::encoder
