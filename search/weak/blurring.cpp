#include "search/weak/blurring.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

namespace plait::search {

namespace {

using Store = History::Store;

bool have_same_values(const History& history, const Store& first, const Store& second) {
    return std::ranges::equal(history.values_of(first), history.values_of(second));
}

void merge_equal_stores(History& history, std::size_t first, std::size_t last,
                        std::vector<std::uint32_t>& survivors) {
    std::vector<Store>& stores = history.stores;
    for (std::size_t index = last; index > first; --index) {
        Store& kept = stores[index - 1];
        const Store& dropped = stores[index];
        if (!have_same_values(history, kept, dropped)) {
            continue;
        }
        Word* const views = history.view(kept.row);
        std::transform(views, views + std::size_t{history.layout->store_size} * history.width,
                       history.view(dropped.row), views, std::bit_and());
        kept.is_updated &= dropped.is_updated;
        kept.shares_blur_with_next = dropped.shares_blur_with_next;
        std::ranges::replace(survivors, std::uint32_t{dropped.id}, kept.id);
        stores.erase(stores.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

/// Makes one blur of these stores, with each kind once and in a fixed order.
void make_blur(History& history, std::size_t first, std::size_t last,
               std::vector<std::uint32_t>& survivors) {
    const WeakLayout& layout = *history.layout;
    const std::span members(&history.stores[first], last - first + 1);
    const Store earliest = members.front();
    const std::uint32_t bit = members.back().bit;
    std::ranges::sort(members, [&](const Store& one, const Store& other) {
        return std::ranges::lexicographical_compare(history.values_of(one),
                                                    history.values_of(other));
    });
    for (Store& member : members) {
        if (member.row != earliest.row && layout.has_sc()) {
            history.copy(member.row + layout.before_store, earliest.row + layout.before_store,
                         3 * layout.past_size);
        }
        member.bit = bit;
        member.is_blurred = true;
        member.shares_blur_with_next = &member != &members.back();
    }
    merge_equal_stores(history, first, last, survivors);
}

/// If there are too many old stores with the values of `first`, from there on: the two that are
/// closest together. Two in one blur are always too many.
std::optional<std::pair<std::size_t, std::size_t>> find_repeat(const History& history,
                                                               std::size_t first,
                                                               std::uint32_t most_repeats) {
    std::optional<std::pair<std::size_t, std::size_t>> closest;
    std::uint32_t repeats = 1;
    for (std::size_t previous = first, index = first + 1; history.stores[index].id != none;
         ++index) {
        if (!have_same_values(history, history.stores[first], history.stores[index])) {
            continue;
        }
        if (index <= history.blur_last(previous)) {
            return std::pair(previous, index);
        }
        if (!closest || index - previous < closest->second - closest->first) {
            closest = {previous, index};
        }
        previous = index;
        ++repeats;
    }
    return repeats > most_repeats ? closest : std::nullopt;
}

}  // namespace

void blur(History& history, std::uint32_t most_repeats, std::vector<std::uint32_t>& survivors) {
    for (std::size_t index = 0; index < history.stores.size(); ++index) {
        const Store& store = history.stores[index];
        if (store.id == none || !history.layout->locations[store.location].is_written_in_cycle) {
            continue;
        }
        // A new store may have joined a blur out of order.
        const auto [first, second] =
            find_repeat(history, index, most_repeats).value_or(std::pair(index, index));
        if (const std::size_t last = history.blur_last(second); last != first) {
            make_blur(history, history.blur_begin(first), last, survivors);
        }
    }
}

}  // namespace plait::search
