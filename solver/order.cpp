#include "solver/order.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <utility>

namespace plait::solver {

namespace {

using Point = Order::Point;

constexpr Point no_point = std::numeric_limits<Point>::max();

/// Strips the points that no cycle leads to, and then those that lead to none.
std::vector<bool> cyclic_core(const Order::Precedence& precedence) {
    std::vector<bool> remains(precedence.size(), true);
    std::vector<std::vector<Point>> predecessors(precedence.size());
    const auto strip = [&](std::vector<std::uint32_t>& degree, auto for_each_neighbour) {
        std::vector<Point> free;
        for (Point point = 0; point < degree.size(); ++point) {
            if (remains[point] && degree[point] == 0) {
                free.push_back(point);
            }
        }
        while (!free.empty()) {
            const Point point = free.back();
            free.pop_back();
            remains[point] = false;
            for_each_neighbour(point, [&](Point neighbour) {
                if (--degree[neighbour] == 0) {
                    free.push_back(neighbour);
                }
            });
        }
    };
    std::vector<std::uint32_t> degree(precedence.size());
    for (const auto& arcs : precedence) {
        for (const Order::Arc& arc : arcs) {
            ++degree[arc.to];
        }
    }
    strip(degree, [&](Point point, auto visit) {
        std::ranges::for_each(precedence[point], visit, &Order::Arc::to);
    });
    for (Point point = 0; point < precedence.size(); ++point) {
        degree[point] = static_cast<std::uint32_t>(precedence[point].size());
        for (std::size_t arc = 0; remains[point] && arc < precedence[point].size(); ++arc) {
            predecessors[precedence[point][arc].to].push_back(point);
        }
    }
    strip(degree,
          [&](Point point, auto visit) { std::ranges::for_each(predecessors[point], visit); });
    return remains;
}

/// Finds the cycle through a point that rests on the fewest literals.
class CycleFinder {
public:
    explicit CycleFinder(const Order::Precedence& precedence)
        : precedence_(precedence), in_core_(cyclic_core(precedence)), covered_(precedence.size()) {}

    bool worth_trying(Point point) const { return in_core_[point] && !covered_[point]; }
    std::size_t work() const { return work_; }

    /// The clause that forbids it; false if the point is on no cycle.
    bool find(Point start, std::vector<Literal>& clause) {
        visits_.assign(precedence_.size(), {});
        std::deque<std::pair<Point, std::uint32_t>> queue{{start, 0}};
        while (!queue.empty() && queue.front().second < visits_[start].cost) {
            const auto [point, cost] = queue.front();
            queue.pop_front();
            if (cost > visits_[point].cost) {
                continue;
            }
            work_ += precedence_[point].size();
            for (const Order::Arc& arc : precedence_[point]) {
                const std::uint32_t total = cost + (arc.reason == always ? 0 : 1);
                if (in_core_[arc.to] && total < visits_[arc.to].cost) {
                    visits_[arc.to] = {total, point, arc.reason};
                    queue.insert(total == cost ? queue.begin() : queue.end(), {arc.to, total});
                }
            }
        }
        work_ += precedence_.size() / 8;
        clause.clear();
        for (Point point = start; visits_[point].from != no_point;) {
            covered_[point] = covered_[point] || visits_[point].reason != always;
            clause.push_back(~visits_[point].reason);
            if (point = visits_[point].from; point == start) {
                return true;
            }
        }
        return false;
    }

private:
    struct Visit {
        std::uint32_t cost = std::numeric_limits<std::uint32_t>::max();
        Point from = no_point;
        Literal reason;
    };

    const Order::Precedence& precedence_;
    std::vector<bool> in_core_;
    std::vector<bool> covered_;
    std::vector<Visit> visits_;
    std::size_t work_ = 0;
};

}  // namespace

Order::Point Order::add_point(std::uint32_t chain, Literal reached) {
    points_.push_back({chain, reached});
    return static_cast<Point>(points_.size() - 1);
}

Literal Order::before(Point first, Point second) {
    if (chain_of(first) == chain_of(second)) {
        return first < second ? always : never;
    }
    if (chain_of(first) > chain_of(second)) {
        return ~before(second, first);
    }
    if (fixed_(first, second)) {
        return always;
    }
    if (fixed_(second, first)) {
        return never;
    }
    const auto [entry, fresh] = literals_.try_emplace(std::uint64_t{first} << 32 | second);
    if (fresh) {
        entry->second = sat_.fresh();
        pairs_[{chain_of(first), chain_of(second)}].push_back({first, second, entry->second});
    }
    return entry->second;
}

void Order::link(Point first, Point second, Literal condition) {
    links_.push_back({first, second, condition});
}

void Order::constrain() {
    for (auto& [chains, pairs] : pairs_) {
        if (!pairs.back().constrained) {
            constrain_chains(pairs);
        }
    }
}

void Order::constrain_chains(std::vector<Pair>& pairs) {
    // Rows go up and columns down, so that what a pair implies has been visited before it.
    std::ranges::sort(pairs, [](const Pair& left, const Pair& right) {
        return std::pair(left.first, right.second) < std::pair(right.first, left.second);
    });
    std::map<Point, const Pair*> latest_in_column;
    for (const Pair& pair : pairs) {
        const Pair* nearest = nullptr;
        for (auto column = latest_in_column.lower_bound(pair.second);
             column != latest_in_column.end() &&
             (nearest == nullptr || nearest->first < pair.first);
             ++column) {
            if (nearest == nullptr || column->second->first > nearest->first) {
                nearest = column->second;
                if (!pair.constrained || !nearest->constrained) {
                    sat_.add({~pair.literal, nearest->literal});
                }
            }
        }
        latest_in_column[pair.second] = &pair;
        if (!pair.constrained) {
            sat_.add({~pair.literal, ~reached(pair.second), reached(pair.first)});
            sat_.add({pair.literal, ~reached(pair.first), reached(pair.second)});
        }
    }
    for (Pair& pair : pairs) {
        pair.constrained = true;
    }
}

Order::Precedence Order::precedence() const {
    Precedence arcs(points_.size());
    std::vector<bool> is_reached(points_.size());
    std::vector<Point> previous(chain_count_, no_point);
    for (Point point = 0; point < points_.size(); ++point) {
        is_reached[point] = sat_.value(reached(point));
        if (const Point last = std::exchange(previous[chain_of(point)], point);
            last != no_point && is_reached[point]) {
            arcs[last].push_back({point, always});
        }
    }
    for (const auto& [chains, pairs] : pairs_) {
        for (const Pair& pair : pairs) {
            if (!is_reached[pair.first] || !is_reached[pair.second]) {
                continue;
            }
            if (sat_.value(pair.literal)) {
                arcs[pair.first].push_back({pair.second, pair.literal});
            } else {
                arcs[pair.second].push_back({pair.first, ~pair.literal});
            }
        }
    }
    for (const Pair& link : links_) {
        if (is_reached[link.first] && is_reached[link.second] && sat_.value(link.literal)) {
            arcs[link.first].push_back({link.second, link.literal});
        }
    }
    return arcs;
}

bool Order::forbid_cycles(const Precedence& precedence) {
    // Many cycles a model save calls to the solver, as long as finding them costs less than a call.
    constexpr std::size_t work_limit = 1'000'000;
    CycleFinder finder(precedence);
    bool found = false;
    std::vector<Literal> clause;
    for (Point point = 0; point < precedence.size() && !(found && finder.work() > work_limit);
         ++point) {
        if (finder.worth_trying(point) && finder.find(point, clause)) {
            sat_.add(clause);
            found = true;
        }
    }
    return found;
}

}  // namespace plait::solver
