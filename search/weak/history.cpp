#include "search/weak/history.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace plait::search {

void History::join(std::uint32_t to, std::uint32_t from, std::uint32_t count) {
    Word* const target = view(to);
    std::transform(target, target + std::size_t{count} * width, view(from), target, std::bit_or());
}

void History::copy(std::uint32_t to, std::uint32_t from, std::uint32_t count) {
    std::copy_n(view(from), count * width, view(to));
}

void History::clear(std::uint32_t first, std::uint32_t count) {
    std::fill_n(view(first), count * width, 0);
}

std::uint32_t History::add_views(std::uint32_t count) {
    const std::size_t size = views.size();
    views.resize(size + std::size_t{count} * width);
    return static_cast<std::uint32_t>(size / width);
}

void History::single_out(LocalId local) {
    Knower& group = *std::ranges::find(knowers, local, &Knower::local);
    Knower single = group;
    single.count = 1;
    if (--group.count != 0) {
        single.row = add_views(layout->thread_size);
        copy(single.row, group.row, layout->thread_size);
    }
    mover = count(knowers);
    knowers.push_back(single);
}

std::size_t History::latest(std::uint32_t location) {
    const auto end = std::ranges::upper_bound(stores, location, {}, &Store::location);
    const auto index = static_cast<std::size_t>(end - stores.begin());
    if (index != 0 && end[-1].location == location) {
        return index - 1;
    }
    stores.insert(end, {location, add_views(layout->store_size)});
    return index;
}

std::size_t History::blur_begin(std::size_t index) const {
    while (index != 0 && stores[index - 1].shares_blur_with_next) {
        --index;
    }
    return index;
}

std::size_t History::blur_last(std::size_t index) const {
    while (stores[index].shares_blur_with_next) {
        ++index;
    }
    return index;
}

std::uint32_t History::add_id() {
    if (id_count == 64 * width) {
        std::vector<Word> wider(2 * views.size());
        for (std::size_t word = 0; word < views.size(); ++word) {
            wider[word / width * 2 * width + word % width] = views[word];
        }
        views = std::move(wider);
        width *= 2;
    }
    return id_count++;
}

void History::insert_after(std::size_t index, std::span<const Word> kept) {
    const std::uint32_t id = add_id();
    Store& previous = stores[index];
    Store fresh{previous.location, add_views(layout->store_size)};
    const bool was_latest = previous.id == none;
    Store& old = was_latest ? previous : fresh;
    old.id = old.bit = id;
    old.first_value = count(values);
    values.insert(values.end(), kept.begin(), kept.end());
    if (previous.is_blurred) {
        fresh.bit = previous.bit;
        fresh.is_blurred = true;
        fresh.shares_blur_with_next = std::exchange(previous.shares_blur_with_next, true);
    } else if (!was_latest) {
        // Whoever has seen a later store has this one out of date too.
        for (std::uint32_t each = 0; std::size_t{each} * width < views.size(); ++each) {
            if (has(each, previous.bit)) {
                add(each, id);
            }
        }
    }
    stores.insert(stores.begin() + static_cast<std::ptrdiff_t>(index) + 1, fresh);
}

}  // namespace plait::search
