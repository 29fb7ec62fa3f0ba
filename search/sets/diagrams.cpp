#include "search/sets/diagrams.hpp"

#include <algorithm>
#include <set>

namespace plait::search {

namespace {

constexpr std::uint32_t uniting = none;
constexpr std::uint32_t intersecting = none - 1;

constexpr std::size_t first_buckets = 1 << 10;
/// A larger cache misses the processor's more often than it saves work.
constexpr std::size_t most_remembered = 1 << 18;

// In instructions of the machine.
constexpr std::uint64_t work_per_node = 16;
constexpr std::uint64_t work_per_lookup = 5;

std::uint64_t stirred(std::uint64_t hash, std::uint32_t first, std::uint32_t second) {
    hash = (hash ^ (std::uint64_t{first} << 32 | second)) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

bool complete_below(const Diagrams& diagrams, SetId set, Tuple& pattern, std::set<SetId>& failed) {
    if (set <= unit_set || failed.contains(set)) {
        return set == unit_set;
    }
    Label& label = pattern[diagrams.level(set)];
    for (const Edge& edge : diagrams.edges(set)) {
        if ((label == any_label || label == edge.label) &&
            complete_below(diagrams, edge.rest, pattern, failed)) {
            label = edge.label;
            return true;
        }
    }
    failed.insert(set);
    return false;
}

}  // namespace

Diagrams::Diagrams() : nodes_(2), table_(first_buckets), cache_(first_buckets) {}

SetId Diagrams::rest(SetId set, Label label) const {
    const std::span<const Edge> all = edges(set);
    const auto found = std::ranges::lower_bound(all, label, {}, &Edge::label);
    return found != all.end() && found->label == label ? found->rest : empty_set;
}

const Edge* Diagrams::store(std::span<const Edge> edges) {
    constexpr std::size_t largest_chunk = 1 << 20;
    if (chunks_.empty() || chunks_.back().capacity() - chunks_.back().size() < edges.size()) {
        const std::size_t room =
            std::max(edges.size(), std::clamp(stored_, first_buckets, largest_chunk));
        chunks_.emplace_back().reserve(room);
        stored_ += room;
    }
    std::vector<Edge>& chunk = chunks_.back();
    return &*chunk.insert(chunk.end(), edges.begin(), edges.end());
}

void Diagrams::grow() {
    std::vector<Bucket> larger(2 * table_.size());
    const std::size_t mask = larger.size() - 1;
    for (const Bucket& bucket : table_) {
        if (bucket.set != empty_set) {
            std::size_t index = bucket.hash & mask;
            while (larger[index].set != empty_set) {
                index = (index + 1) & mask;
            }
            larger[index] = bucket;
        }
    }
    table_ = std::move(larger);
    if (cache_.size() < most_remembered) {
        cache_.assign(2 * cache_.size(), {});
    }
}

SetId Diagrams::finish(Level level, std::size_t begun) {
    const std::span<const Edge> wanted = std::span(open_).subspan(begun);
    if (wanted.empty()) {
        return empty_set;
    }
    work_ += work_per_node + wanted.size();
    std::uint64_t wide = 0;
    for (const Edge& edge : wanted) {
        wide = stirred(wide, edge.label, edge.rest);
    }
    const auto hash = static_cast<std::uint32_t>(wide);
    const std::size_t mask = table_.size() - 1;
    std::size_t index = hash & mask;
    // The sets that the edges lead to tell the level.
    while (table_[index].set != empty_set &&
           (table_[index].hash != hash || !std::ranges::equal(edges(table_[index].set), wanted))) {
        index = (index + 1) & mask;
    }
    SetId set = table_[index].set;
    if (set == empty_set) {
        set = static_cast<SetId>(nodes_.size());
        table_[index] = {hash, set};
        nodes_.push_back({store(wanted), static_cast<std::uint32_t>(wanted.size()), level});
        if (nodes_.size() > mask / 2) {
            grow();
        }
    }
    open_.resize(begun);
    return set;
}

SetId Diagrams::finish_unsorted(Level level, std::size_t begun) {
    std::ranges::sort(std::span(open_).subspan(begun), {}, &Edge::label);
    std::size_t end = begun;
    for (std::size_t next = begun; next < open_.size(); ++next) {
        if (end != begun && open_[end - 1].label == open_[next].label) {
            const SetId both = unite(open_[end - 1].rest, open_[next].rest);
            open_[end - 1].rest = both;
        } else {
            open_[end++] = open_[next];
        }
    }
    open_.resize(end);
    return finish(level, begun);
}

SetId Diagrams::singleton(const Tuple& tuple) {
    SetId set = unit_set;
    for (auto level = static_cast<Level>(tuple.size()); level-- > 0;) {
        const std::size_t begun = begin();
        add(tuple[level], set);
        set = finish(level, begun);
    }
    return set;
}

template <class Compute>
SetId Diagrams::remember(SetId set, std::uint32_t operand, std::uint32_t operation,
                         Compute compute) {
    work_ += work_per_lookup;
    const std::uint64_t hash = stirred(std::uint64_t{operation} << 20, set, operand);
    if (const Remembered& known = cache_[hash & (cache_.size() - 1)];
        known.set == set && known.operand == operand && known.operation == operation) {
        return known.result;
    }
    const SetId result = compute();
    cache_[hash & (cache_.size() - 1)] = {set, operand, operation, result};
    return result;
}

SetId Diagrams::unite(SetId first, SetId second) {
    if (first == empty_set || second == empty_set || first == second) {
        return std::max(first, second);
    }
    return remember(std::min(first, second), std::max(first, second), uniting, [&] {
        const std::size_t begun = begin();
        const std::span<const Edge> others = edges(second);
        auto other = others.begin();
        for (const Edge& edge : edges(first)) {
            for (; other != others.end() && other->label < edge.label; ++other) {
                open_.push_back(*other);
            }
            const bool is_in_both = other != others.end() && other->label == edge.label;
            add(edge.label, is_in_both ? unite(edge.rest, other++->rest) : edge.rest);
        }
        open_.insert(open_.end(), other, others.end());
        return finish(level(first), begun);
    });
}

SetId Diagrams::intersect(SetId first, SetId second) {
    if (first == empty_set || second == empty_set || first == second) {
        return std::min(first, second);
    }
    return remember(std::min(first, second), std::max(first, second), intersecting, [&] {
        return rebuild(first, [&](const Edge& edge) {
            return intersect(edge.rest, rest(second, edge.label));
        });
    });
}

SetId Diagrams::assign(SetId set, Setting setting) {
    return remember(set, setting.label, setting.level, [&] {
        if (level(set) != setting.level) {
            return rebuild(set, [&](const Edge& edge) { return assign(edge.rest, setting); });
        }
        const std::size_t begun = begin();
        for (const Edge& edge : edges(set)) {
            add(setting.label, edge.rest);
        }
        return finish_unsorted(setting.level, begun);
    });
}

bool Diagrams::contains(SetId set, const Tuple& tuple) const {
    while (set > unit_set) {
        set = rest(set, tuple[level(set)]);
    }
    return set == unit_set;
}

bool Diagrams::complete(SetId set, Tuple& pattern) const {
    std::set<SetId> failed;
    return complete_below(*this, set, pattern, failed);
}

std::size_t Diagrams::bytes() const {
    return nodes_.capacity() * sizeof(Node) + stored_ * sizeof(Edge) +
           table_.size() * sizeof(Bucket) + cache_.size() * sizeof(Remembered);
}

}  // namespace plait::search
