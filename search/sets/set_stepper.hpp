#pragma once

#include <functional>
#include <vector>

#include "search/sets/move_table.hpp"

namespace plait::search {

/// The tuples with which a memory is reached.
struct Image {
    MemoryId memory = 0;
    SetId tuples = empty_set;
};

/// Takes the moves of one memory in all tuples of a set at once.
class SetStepper {
public:
    SetStepper(const Locals& locals, const Levels& levels, Diagrams& diagrams, MoveTable& table);

    /// Opens the table too.
    void open(MemoryId memory);
    /// With all that silent moves lead to. That may never end, so it calls `poll` now and then,
    /// which may throw.
    SetId close(SetId set);
    void set_poll(std::function<void()> poll) { poll_ = std::move(poll); }
    /// Where one loud move leads, with one entry for each memory. Valid until the next call.
    std::span<const Image> images(SetId set) { return find_images(set).of(images_); }

    /// The tuples in which each thread passes `test(label, options)`.
    template <class Test>
    SetId where_all(SetId set, const Test& test) {
        filtered_.clear();
        return filter_all(set, test);
    }
    /// Those in which some thread's local state passes `test(local)`.
    template <class Test>
    SetId where_some(SetId set, const Test& test) {
        filtered_.clear();
        return filter_some(set, test);
    }

    std::uint64_t work() const { return work_; }
    std::size_t bytes() const;

private:
    struct Step {
        MemoryId memory;
        Edge edge;
    };

    SetId close_thread(SetId set);
    void reach(Label label, SetId rest, std::size_t first_edge, std::size_t first_waiting);
    Range find_images(SetId set);

    bool has_threads(SetId set) const { return levels_.leads_to_threads(diagrams_.level(set)); }

    template <class Test>
    SetId filter_all(SetId set, const Test& test) {
        if (!has_threads(set)) {
            return set;
        }
        if (const SetId* known = filtered_.find(set)) {
            return *known;
        }
        const bool is_thread = levels_.is_thread(diagrams_.level(set));
        return filtered_.note(set, diagrams_.rebuild(set, [&](const Edge& edge) {
            ++work_;
            SetId kept = is_thread ? empty_set : edge.rest;
            if (is_thread) {
                table_.for_each_case(edge, [&](const Options& options, SetId part) {
                    kept = test(edge.label, options) ? diagrams_.unite(kept, part) : kept;
                });
            }
            return filter_all(kept, test);
        }));
    }

    template <class Test>
    SetId filter_some(SetId set, const Test& test) {
        if (!has_threads(set)) {
            return empty_set;
        }
        if (const SetId* known = filtered_.find(set)) {
            return *known;
        }
        const bool is_thread = levels_.is_thread(diagrams_.level(set));
        return filtered_.note(set, diagrams_.rebuild(set, [&](const Edge& edge) {
            ++work_;
            return is_thread && is_local(edge.label) && test(edge.label)
                       ? edge.rest
                       : filter_some(edge.rest, test);
        }));
    }

    const Locals& locals_;
    const Levels& levels_;
    Diagrams& diagrams_;
    MoveTable& table_;
    std::function<void()> poll_;
    std::uint64_t work_ = 0;
    std::uint64_t polled_ = 0;

    NodeNotes<SetId> closed_;
    NodeNotes<SetId> filtered_;
    NodeNotes<Range> imaged_;
    std::vector<Image> images_;

    // Stacks, with a part for each node that is being worked on.
    std::vector<Step> steps_;
    std::vector<Edge> edges_;
    /// By index of `edges_`: it is in `waiting_`.
    std::vector<std::uint8_t> waits_;
    /// Heaps of ranks, each with an index of `edges_`.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> waiting_;
    /// By local state: where in `edges_` it may be.
    std::vector<std::uint32_t> places_;
};

}  // namespace plait::search
