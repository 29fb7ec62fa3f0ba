#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace plait::differential::rc11 {

inline constexpr int most_events = 64;

using EventSet = std::uint64_t;

constexpr EventSet only(int event) {
    return EventSet{1} << event;
}

/// A binary relation on the events of one execution.
class Relation {
public:
    explicit Relation(int size) : size_(size) {}

    /// The identity on a set, which the papers write [A].
    Relation(int size, EventSet set) : size_(size) {
        for (int from = 0; from < size_; ++from) {
            rows_[from] = set & only(from);
        }
    }

    void add(int from, int to) { rows_[from] |= only(to); }
    bool has(int from, int to) const { return (rows_[from] & only(to)) != 0; }

    Relation operator|(Relation other) const {
        for (int from = 0; from < size_; ++from) {
            other.rows_[from] |= rows_[from];
        }
        return other;
    }

    Relation operator&(Relation other) const {
        for (int from = 0; from < size_; ++from) {
            other.rows_[from] &= rows_[from];
        }
        return other;
    }

    Relation operator-(Relation other) const {
        for (int from = 0; from < size_; ++from) {
            other.rows_[from] = rows_[from] & ~other.rows_[from];
        }
        return other;
    }

    /// Composition, which the papers write with a semicolon.
    Relation operator*(const Relation& other) const {
        Relation result(size_);
        for (int from = 0; from < size_; ++from) {
            for (EventSet rest = rows_[from]; rest != 0; rest &= rest - 1) {
                result.rows_[from] |= other.rows_[std::countr_zero(rest)];
            }
        }
        return result;
    }

    Relation inverse() const {
        Relation result(size_);
        for (int from = 0; from < size_; ++from) {
            for (EventSet rest = rows_[from]; rest != 0; rest &= rest - 1) {
                result.add(std::countr_zero(rest), from);
            }
        }
        return result;
    }

    Relation reflexive() const { return *this | Relation(size_, ~EventSet{0}); }

    Relation transitive() const {
        Relation result = *this;
        for (int middle = 0; middle < size_; ++middle) {
            const EventSet onward = result.rows_[middle];
            for (int from = 0; onward != 0 && from < size_; ++from) {
                result.rows_[from] |= result.has(from, middle) ? onward : 0;
            }
        }
        return result;
    }

    bool is_empty() const { return rows_ == Rows{}; }
    bool is_irreflexive() const { return (*this & Relation(size_, ~EventSet{0})).is_empty(); }
    bool is_acyclic() const { return transitive().is_irreflexive(); }

private:
    using Rows = std::array<EventSet, most_events>;

    int size_;
    Rows rows_{};
};

}  // namespace plait::differential::rc11
