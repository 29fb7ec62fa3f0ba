#include "runtime/axioms/consistency.hpp"

#include <algorithm>
#include <utility>

#include "runtime/axioms/happens_before.hpp"
#include "runtime/axioms/sc_axiom.hpp"

namespace plait::runtime::axioms {

namespace {

std::optional<Inconsistency> find_torn_update(Execution execution, const Coherence& coherence) {
    for (Index update = 0; update < execution.size(); ++update) {
        const Index source = coherence.source(update);
        const std::uint32_t rank = source != nothing ? coherence.rank(source) : 0;
        if (execution[update].reads && execution[update].writes &&
            coherence.rank(update) != rank + 1) {
            return Inconsistency{Axiom::atomicity, coherence.store_at(update, rank + 1)};
        }
    }
    return std::nullopt;
}

std::optional<Inconsistency> find_incoherence(Execution execution, const Coherence& coherence,
                                              const HappensBefore& order, Index first, Index end) {
    std::vector<std::vector<Index>> accesses(coherence.location_count());
    for (Index access = first; access < end; ++access) {
        if (!execution[access].is_access()) {
            continue;
        }
        std::vector<Index>& earlier = accesses[coherence.location(access)];
        const auto is_ahead = [&](Index other) {
            return coherence.rank(other) > coherence.rank(access) && order.holds(other, access);
        };
        const auto ahead =
            execution[access].lag != 0 ? std::ranges::find_if(earlier, is_ahead) : earlier.end();
        if (ahead != earlier.end()) {
            Links links;
            order.explain(*ahead, access, links);
            coherence.explain(access, *ahead, links);
            return Inconsistency{Axiom::coherence, access, std::move(links)};
        }
        earlier.push_back(access);
    }
    return std::nullopt;
}

}  // namespace

std::optional<Inconsistency> find_inconsistency(Execution execution) {
    const Coherence coherence(execution);
    if (coherence.overshoot() != nothing) {
        return Inconsistency{Axiom::existence, coherence.overshoot()};
    }
    // Only a lag leads back in time. So a cycle lies between a store that was missed, and an access
    // that lags.
    const Index first = coherence.first_missed();
    Index end = 0;
    for (Index index = 0; index < execution.size(); ++index) {
        end = execution[index].lag != 0 ? index + 1 : end;
    }
    if (end == 0) {
        return std::nullopt;
    }
    if (std::optional<Inconsistency> torn = find_torn_update(execution, coherence)) {
        return torn;
    }
    const HappensBefore order(execution, coherence, first, end);
    if (auto incoherence = find_incoherence(execution, coherence, order, first, end)) {
        return incoherence;
    }
    std::optional<Links> cycle = find_sc_cycle(execution, coherence, order, first, end);
    if (!cycle) {
        return std::nullopt;
    }
    Index culprit = 0;
    for (const Link& link : *cycle) {
        culprit = execution[link.to].lag != 0 ? std::max(culprit, link.to) : culprit;
    }
    return Inconsistency{Axiom::sequential_consistency, culprit, std::move(*cycle)};
}

}  // namespace plait::runtime::axioms
