#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "encoder/prover.hpp"

namespace plait::drivers {

/// Addresses, sizes and the arguments of uninterpreted functions are learned a value at a time.
/// With a wide input that may never end, so it has a bound like a loop's.
class ValueBounds {
public:
    explicit ValueBounds(std::uint32_t unroll) : most_values_(most_learned_values(unroll)) {}

    static std::uint64_t most_learned_values(std::uint32_t unroll) {
        return 8 * std::uint64_t{unroll};
    }

    /// Counts the values that the witness has led to.
    void note(const encoder::Problem& problem, const encoder::Witness& witness);
    /// Where a site has had too many, its goals for more become stops.
    void prune(encoder::Problem& problem) const;
    std::vector<runtime::Cut> cuts() const;

private:
    std::uint64_t most_values_;
    std::map<runtime::NodeId, std::uint64_t> learned_;
    /// The places that are given up. Library models have their sites in common with other callers.
    std::map<std::vector<runtime::SiteId>, runtime::Cut> cuts_;
};

}  // namespace plait::drivers
