#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/types.hpp"

namespace plait::search {

/// A set of tuples, by its node. Equal sets have equal ids.
using SetId = std::uint32_t;
/// A position in a tuple, and what a tuple holds there.
using Level = std::uint32_t;
using Label = std::uint32_t;
using Tuple = std::vector<Label>;

inline constexpr SetId empty_set = 0;
/// The set of the tuple that has no levels.
inline constexpr SetId unit_set = 1;
/// In a pattern, it matches each label.
inline constexpr Label any_label = none;

/// The tuples that begin with `label` and go on as one of `rest`.
struct Edge {
    Label label = 0;
    SetId rest = empty_set;

    bool operator==(const Edge&) const = default;
};

struct Setting {
    Level level = 0;
    Label label = 0;
};

/// Multi-valued decision diagrams. Every path has a node at each level, and no edge leads to the
/// empty set. Nothing is ever freed, since a witness may need any earlier set.
class Diagrams {
public:
    Diagrams();

    /// `none` for the empty set and the unit set.
    Level level(SetId set) const { return nodes_[set].level; }
    /// By label. They stay valid.
    std::span<const Edge> edges(SetId set) const { return {nodes_[set].edges, nodes_[set].size}; }
    SetId rest(SetId set, Label label) const;
    /// Ids are below this.
    std::size_t size() const { return nodes_.size(); }

    /// A node is made by adding its edges in the order of their labels. Other nodes may be begun
    /// and finished in between.
    std::size_t begin() const { return open_.size(); }
    void add(Label label, SetId rest) {
        if (rest != empty_set) {
            open_.push_back({label, rest});
        }
    }
    SetId finish(Level level, std::size_t begun);
    /// The same for edges in any order, of which several may have one label.
    SetId finish_unsorted(Level level, std::size_t begun);

    /// The set with the same first labels, each followed by `rest_for(edge)`.
    template <class RestFor>
    SetId rebuild(SetId set, RestFor rest_for) {
        const std::size_t begun = begin();
        bool is_same = true;
        for (const Edge& edge : edges(set)) {
            const SetId rest = rest_for(edge);
            is_same &= rest == edge.rest;
            add(edge.label, rest);
        }
        if (is_same) {
            open_.resize(begun);
            return set;
        }
        return finish(level(set), begun);
    }
    /// After an exception: drops the nodes that were begun.
    void abandon() { open_.clear(); }

    SetId singleton(const Tuple& tuple);
    SetId unite(SetId first, SetId second);
    SetId intersect(SetId first, SetId second);
    SetId assign(SetId set, Setting setting);

    /// These look only at the levels that the set has.
    bool contains(SetId set, const Tuple& tuple) const;
    /// Fills in a pattern so that the set contains it; false if there is no way to.
    bool complete(SetId set, Tuple& pattern) const;

    std::uint64_t work() const { return work_; }
    std::size_t bytes() const;

private:
    struct Node {
        const Edge* edges = nullptr;
        std::uint32_t size = 0;
        Level level = none;
    };

    struct Bucket {
        std::uint32_t hash = 0;
        SetId set = empty_set;
    };

    /// An earlier result. A later one may take its place.
    struct Remembered {
        SetId set = empty_set;
        std::uint32_t operand = 0;
        /// A level stands for assigning to it.
        std::uint32_t operation = 0;
        SetId result = empty_set;
    };

    template <class Compute>
    SetId remember(SetId set, std::uint32_t operand, std::uint32_t operation, Compute compute);
    const Edge* store(std::span<const Edge> edges);
    void grow();

    std::vector<Node> nodes_;
    std::vector<std::vector<Edge>> chunks_;
    std::size_t stored_ = 0;
    std::vector<Bucket> table_;
    std::vector<Remembered> cache_;
    std::vector<Edge> open_;
    std::uint64_t work_ = 0;
};

/// What one pass over some sets has found for each node.
template <class Value>
class NodeNotes {
public:
    void clear() { ++pass_; }
    const Value* find(SetId set) const {
        return set < notes_.size() && notes_[set].pass == pass_ ? &notes_[set].value : nullptr;
    }
    Value note(SetId set, Value value) {
        if (set >= notes_.size()) {
            notes_.resize(set + set / 2 + 1);
        }
        notes_[set] = {pass_, value};
        return value;
    }
    std::size_t bytes() const { return notes_.size() * sizeof(Note); }

private:
    struct Note {
        std::uint32_t pass = 0;
        Value value = {};
    };

    std::vector<Note> notes_;
    std::uint32_t pass_ = 1;
};

}  // namespace plait::search
