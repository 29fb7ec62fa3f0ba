#pragma once

#include <span>
#include <vector>

#include "search/states/state.hpp"
#include "search/weak/weak_layout.hpp"

namespace plait::search {

/// The stores that may still be read, and what each thread and store knows of them, while a
/// transition runs. A view has a bit for each old store.
struct History {
    struct Store {
        std::uint32_t location = 0;
        /// Where its views begin.
        std::uint32_t row = 0;
        /// Both `none` for the latest store, whose values are in shared memory. The bit is the id,
        /// except that blurred stores share theirs.
        std::uint32_t id = none;
        std::uint32_t bit = none;
        std::uint32_t first_value = 0;
        /// An update has read it, so no other store may come next.
        bool is_updated = false;
        /// It stands for any number of stores, in any order with the others of its *blur*.
        bool is_blurred = false;
        bool shares_blur_with_next = false;

        bool operator==(const Store&) const = default;
    };

    /// Threads that know the same.
    struct Knower {
        LocalId local = 0;
        std::uint32_t count = 0;
        std::uint32_t row = 0;
        /// Of its latest event, or `none`.
        std::uint32_t location = none;
        /// At which it waits for the round to fill, or `none`.
        std::uint32_t barrier = none;

        bool operator==(const Knower&) const = default;
    };

    /// For `Clocks`: an access has taken one old store, and made one, by their ids; or `none`.
    struct Exchange {
        SharedVariable carrier;
        std::uint32_t taken;
        std::uint32_t made = none;
    };

    const WeakLayout* layout = nullptr;
    /// In words, of a view.
    std::uint32_t width = 1;
    std::uint32_t id_count = 0;
    std::vector<Word> views;
    std::vector<Word> values;
    /// By location, and then in the order of coherence. One that is left out has only its latest
    /// store, and that knows nothing.
    std::vector<Store> stores;
    /// The state's groups, then the thread that moves, then those that it creates.
    std::vector<Knower> knowers;
    std::uint32_t mover = 0;
    std::vector<Exchange> exchanges;

    Word* view(std::uint32_t index) { return &views[std::size_t{index} * width]; }
    const Word* view(std::uint32_t index) const { return &views[std::size_t{index} * width]; }
    bool has(std::uint32_t index, std::uint32_t bit) const {
        return (view(index)[bit / 64] >> bit % 64 & 1) != 0;
    }
    void add(std::uint32_t index, std::uint32_t bit) {
        view(index)[bit / 64] |= Word{1} << bit % 64;
    }
    /// These take `count` views in a row.
    void join(std::uint32_t to, std::uint32_t from, std::uint32_t count);
    void copy(std::uint32_t to, std::uint32_t from, std::uint32_t count);
    void clear(std::uint32_t first, std::uint32_t count);
    /// Returns the first of these empty views.
    std::uint32_t add_views(std::uint32_t count);

    /// One of the threads in this local state is about to move.
    void single_out(LocalId local);
    /// The index of a location's latest store.
    std::size_t latest(std::uint32_t location);
    /// Those of the first and the last store in the same blur, or else `index`.
    std::size_t blur_begin(std::size_t index) const;
    std::size_t blur_last(std::size_t index) const;
    std::span<const Word> values_of(const Store& store) const {
        return {values.data() + store.first_value,
                layout->locations[store.location].variables.size()};
    }

    /// Adds a store that knows nothing, straight after another. `kept` are its values, or those of
    /// the other if that is the latest.
    void insert_after(std::size_t index, std::span<const Word> kept);

private:
    std::uint32_t add_id();
};

}  // namespace plait::search
