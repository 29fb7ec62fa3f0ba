#pragma once

#include <map>
#include <memory>

#include "search/layer_search.hpp"

namespace plait::search {

/// For as long as the leader holds this, the helpers have their shards of a search.
class SearchLease {
public:
    SearchLease(const Reductions& reductions, const Relaxation& relaxation,
                const Resources& resources);
    SearchLease(const SearchLease&) = delete;
    SearchLease& operator=(const SearchLease&) = delete;
    ~SearchLease();

private:
    Team& team_;
    Method method_;
};

/// A helper's shards of the searches of one problem.
class HelperSearches {
public:
    HelperSearches(const Problem& problem, Team& team) : problem_(problem), team_(team) {}

    /// Frees those that the leader no longer has.
    void drop_closed();

    // The errands.
    void open(ParcelReader details);
    void run_round(ParcelReader details);
    void trace_ways(ParcelReader details);

private:
    const Problem& problem_;
    Team& team_;
    std::map<Method, std::unique_ptr<LayerSearch>> searches_;
};

}  // namespace plait::search
