#include "runtime/linearizability/specification.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

namespace plait::linearizability {

namespace {

/// The tree has no cycles, so to share equal rows from the leaves up is to minimise it.
class Minimiser {
public:
    Minimiser(Specification& result, const SerialHistories& histories, std::size_t most_entries)
        : result_(result),
          histories_(histories),
          totals_(result.plan.totals()),
          most_entries_(most_entries) {
        result_.table.resize(result_.row_length());
        end_ = state_with(Row(result_.row_length()));
    }

    bool fits() const { return result_.table.size() <= most_entries_; }

    std::uint32_t state_of(std::uint32_t node, CallCounts made) {
        if (made == totals_ || !fits()) {
            return end_;
        }
        const std::uint64_t key = std::uint64_t{node} << 32 | made;
        if (const auto known = states_.find(key); known != states_.end()) {
            return known->second;
        }
        Row row(result_.row_length());
        for (unsigned caller = 0; caller < result_.plan.callers(); ++caller) {
            add_calls(histories_.nodes[node], made, caller, row);
        }
        return states_[key] = state_with(std::move(row));
    }

private:
    using Row = std::vector<std::uint32_t>;

    void add_calls(const SerialHistories::Node& node, CallCounts made, unsigned caller, Row& row) {
        const Menu& menu = result_.plan.menu(caller, made);
        for (unsigned choice = 0; choice < menu.size(); ++choice) {
            for (const SerialHistories::Edge& edge : node.edges) {
                if (edge.call == menu[choice]) {
                    row[result_.column(caller, choice, number_of(edge.result))] =
                        state_of(edge.target, made + one_call_of(caller));
                }
            }
            if (std::ranges::count(node.waiting, menu[choice]) > 0) {
                row[result_.waiting_column(caller, choice)] = 1;
            }
        }
    }

    unsigned number_of(std::int64_t result) const {
        return 1 + (std::ranges::lower_bound(result_.results, result) - result_.results.begin());
    }

    std::uint32_t state_with(Row row) {
        const auto [entry, is_new] = rows_.try_emplace(std::move(row), result_.table.size());
        if (is_new) {
            result_.table.insert(result_.table.end(), entry->first.begin(), entry->first.end());
        }
        return entry->second;
    }

    Specification& result_;
    const SerialHistories& histories_;
    CallCounts totals_;
    std::size_t most_entries_;
    std::uint32_t end_ = 0;
    /// By node and by the calls made.
    std::unordered_map<std::uint64_t, std::uint32_t> states_;
    std::map<Row, std::uint32_t> rows_;
};

}  // namespace

std::vector<std::int64_t> results_in(const SerialHistories& histories) {
    std::set<std::int64_t> results;
    for (const SerialHistories::Node& node : histories.nodes) {
        for (const SerialHistories::Edge& edge : node.edges) {
            results.insert(edge.result);
        }
    }
    return {results.begin(), results.end()};
}

std::optional<Specification> specify(const Plan& plan, const SerialHistories& histories,
                                     std::size_t most_entries) {
    Specification result{.plan = plan,
                         .results = results_in(histories),
                         .table = {},
                         .longest_menu = plan.longest_menu()};
    Minimiser minimiser(result, histories, most_entries);
    result.start = minimiser.state_of(0, 0);
    return minimiser.fits() ? std::optional(std::move(result)) : std::nullopt;
}

}  // namespace plait::linearizability
