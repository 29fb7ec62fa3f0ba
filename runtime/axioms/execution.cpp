#include "runtime/axioms/execution.hpp"

#include <algorithm>
#include <map>

namespace plait::runtime::axioms {

Coherence::Coherence(Execution execution) : places_(execution.size()) {
    std::map<Key, std::uint32_t> locations;
    for (Index index = 0; index < execution.size(); ++index) {
        const Event& event = execution[index];
        if (!event.is_access()) {
            continue;
        }
        Place& place = places_[index];
        place.location = locations.try_emplace(event.key, locations.size()).first->second;
        stores_.resize(locations.size());
        std::vector<Index>& stores = stores_[place.location];
        if (event.lag > stores.size()) {
            overshoot_ = index;
            return;
        }
        const auto after = stores.end() - event.lag;
        place.source = after != stores.begin() ? after[-1] : nothing;
        if (event.lag != 0) {
            first_missed_ = std::min(first_missed_, *std::min_element(after, stores.end()));
        }
        if (event.writes) {
            stores.insert(after, index);
        }
    }
    for (const std::vector<Index>& stores : stores_) {
        for (std::uint32_t rank = 0; const Index store : stores) {
            places_[store].rank = ++rank;
        }
    }
    for (Index index = 0; index < execution.size(); ++index) {
        if (Place& place = places_[index]; !execution[index].writes && place.source != nothing) {
            place.rank = places_[place.source].rank;
        }
    }
}

Index Coherence::store_at(Index access, std::uint32_t rank) const {
    const std::vector<Index>& stores = stores_[location(access)];
    return rank - 1 < stores.size() ? stores[rank - 1] : nothing;
}

void Coherence::explain(Index lower, Index higher, Links& links) const {
    const Index store = store_at(higher, rank(higher));
    links.push_back({Link::Relation::misses, lower, store});
    if (store != higher) {
        links.push_back({Link::Relation::observes, store, higher});
    }
}

}  // namespace plait::runtime::axioms
