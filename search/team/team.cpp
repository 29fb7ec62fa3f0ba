#include "search/team/team.hpp"

namespace plait::search {

namespace {

struct ErrandTrailer {
    Errand errand;
    Team::OpenSearches open_searches;
};

/// What is put at the end leaves the rest of a parcel in its place.
template <Plain Value>
Value pop(Parcel& parcel) {
    const std::size_t size = std::min(parcel.size(), words_for(sizeof(Value)));
    const auto value = ParcelReader(Words(parcel).last(size)).get<Value>();
    parcel.resize(parcel.size() - size);
    return value;
}

}  // namespace

void Team::announce(Errand errand, Parcel details) {
    if (transport_ != nullptr) {
        put(details, ErrandTrailer{errand, open_searches_});
        tallies_[self_].bytes_sent += sizeof(Word) * details.size();
        transport_->broadcast(details);
    }
}

Errand Team::await_errand(Parcel& details) {
    transport_->broadcast(details);
    const auto trailer = pop<ErrandTrailer>(details);
    open_searches_ = trailer.open_searches;
    return trailer.errand;
}

void Team::exchange(std::vector<Parcel>& parcels) {
    if (transport_ == nullptr) {
        return;
    }
    for (ProcessId process = 0; process < size(); ++process) {
        tallies_[self_].bytes_sent += process != self_ ? sizeof(Word) * parcels[process].size() : 0;
    }
    if (!is_leader()) {
        put(parcels[leader], tallies_[self_]);
    }
    transport_->exchange(parcels);
    for (ProcessId helper = leader + 1; is_leader() && helper < size(); ++helper) {
        tallies_[helper] = pop<Tally>(parcels[helper]);
    }
}

}  // namespace plait::search
