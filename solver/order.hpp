#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "solver/sat.hpp"

namespace plait::solver {

/// A total order on points that lie in chains, each already in order. Only the pairs that a caller
/// asks about get a literal, and the points that are reached come before those that are not.
///
/// Transitivity would take a cubic number of clauses. Instead, for each two chains,
///     a < b  implies  a' < b'  where a' <= a and b <= b',
/// transitively reduced: about two clauses a literal. That is complete if the chains and their
/// pairs form a forest. Otherwise a model may hold a cycle, which `forbid_cycles` rules out
/// afterwards.
class Order {
public:
    using Point = std::uint32_t;

    struct Arc {
        Point to;
        /// True in the model, and the cause of the arc.
        Literal reason;
    };

    /// For each point, the reached points that must follow it.
    using Precedence = std::vector<std::vector<Arc>>;

    /// `fixed` tells pairs from different chains that need no literal, since links order them.
    Order(Sat& sat, std::function<bool(Point, Point)> fixed)
        : sat_(sat), fixed_(std::move(fixed)) {}

    std::uint32_t add_chain() { return chain_count_++; }
    /// Appends a point to a chain.
    Point add_point(std::uint32_t chain, Literal reached);
    std::size_t size() const { return points_.size(); }
    std::uint32_t chain_of(Point point) const { return points_[point].chain; }
    Literal reached(Point point) const { return points_[point].reached; }

    Literal before(Point first, Point second);
    /// Orders two points whenever `condition` holds, with no literal of their own.
    void link(Point first, Point second, Literal condition);
    /// Adds the clauses for the literals made since the last call.
    void constrain();

    /// In the solver's last model.
    Precedence precedence() const;
    /// Forbids some shortest cycles. False if there is none.
    bool forbid_cycles(const Precedence& precedence);

private:
    struct PointInfo {
        std::uint32_t chain;
        Literal reached;
    };

    /// `literal` says that `first` comes before `second`.
    struct Pair {
        Point first;
        Point second;
        Literal literal;
        bool constrained = false;
    };

    void constrain_chains(std::vector<Pair>& pairs);

    Sat& sat_;
    std::function<bool(Point, Point)> fixed_;
    std::uint32_t chain_count_ = 0;
    std::vector<PointInfo> points_;
    std::unordered_map<std::uint64_t, Literal> literals_;
    /// By the two chains, the lower first.
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Pair>> pairs_;
    std::vector<Pair> links_;
};

}  // namespace plait::solver
