#include "search/team/shared_search.hpp"

namespace plait::search {

namespace {

/// Calls `visit` with all but the marks.
template <class AnyRelaxation, class Visit>
void with_settings(AnyRelaxation& relaxation, Visit visit) {
    auto& [method, rolls, swaps_ids, guesses_budgets, merges_clocks, most_repeats, shifts_clock,
           goes_deep, doubtful_marks] = relaxation;
    visit(method, rolls, swaps_ids, guesses_budgets, merges_clocks, most_repeats, shifts_clock,
          goes_deep);
}

}  // namespace

SearchLease::SearchLease(const Reductions& reductions, const Relaxation& relaxation,
                         const Resources& resources)
    : team_(*resources.team), method_(relaxation.method) {
    Parcel details;
    put(details, reductions, resources.jobs, resources.bytes);
    with_settings(relaxation, [&](const auto&... settings) { put(details, settings...); });
    put_all(details,
            std::vector(relaxation.doubtful_marks.begin(), relaxation.doubtful_marks.end()));
    team_.announce(Errand::open_search, std::move(details));
    team_.open_searches().set(static_cast<std::size_t>(method_));
}

SearchLease::~SearchLease() {
    team_.open_searches()[static_cast<std::size_t>(method_)] = false;
}

void HelperSearches::drop_closed() {
    std::erase_if(searches_, [this](const auto& entry) {
        return !team_.open_searches().test(static_cast<std::size_t>(entry.first));
    });
}

void HelperSearches::open(ParcelReader details) {
    const auto reductions = details.get<Reductions>();
    const Resources resources{details.get<unsigned>(), details.get<std::size_t>(), &team_};
    Relaxation relaxation;
    with_settings(relaxation, [&]<class... Settings>(Settings&... settings) {
        ((settings = details.get<Settings>()), ...);
    });
    std::vector<SharedVariable> marks;
    details.get_all(marks);
    relaxation.doubtful_marks.insert(marks.begin(), marks.end());
    try {
        searches_[relaxation.method] =
            std::make_unique<LayerSearch>(problem_, reductions, relaxation, resources);
    } catch (const SearchFailure&) {
        // The leader has compiled the same problem, and failed in the same way.
        searches_.erase(relaxation.method);
    }
}

void HelperSearches::run_round(ParcelReader details) {
    searches_.at(details.get<Method>())->run_round(true);
}

void HelperSearches::trace_ways(ParcelReader details) {
    searches_.at(details.get<Method>())->trace_ways({});
}

}  // namespace plait::search
