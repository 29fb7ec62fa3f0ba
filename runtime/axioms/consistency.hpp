#pragma once

#include <optional>

#include "runtime/axioms/execution.hpp"

namespace plait::runtime::axioms {

enum class Axiom : std::uint8_t {
    /// An access reads, or follows, a store that is there.
    existence,
    /// No store comes between an update and the one that it reads.
    atomicity,
    /// Happens-before agrees with the order of coherence.
    coherence,
    sequential_consistency,
};

struct Inconsistency {
    Axiom axiom;
    /// The last access among those to blame that lags.
    Index culprit;
    /// For the last two axioms: any execution that has all of these is forbidden too.
    Links links = {};
};

/// Whether RC11 forbids the execution (Lahav, Vafeiadis, Kang, Hur and Dreyer, PLDI 2017). The
/// order of its events rules out values from thin air, and one with no lag breaks no axiom.
std::optional<Inconsistency> find_inconsistency(Execution execution);

}  // namespace plait::runtime::axioms
