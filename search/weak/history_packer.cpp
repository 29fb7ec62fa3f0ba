/// The words of a history are the number of old stores, and then for each store: a 1, its location,
/// whether it is old, if so its flags and values, and its views. A view is a 0 if it is empty, and
/// otherwise a 1 and its bits. Then comes a 0. A history with no store has no words.
#include "search/weak/history_packer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "search/weak/blurring.hpp"
#include "search/weak/rules.hpp"

namespace plait::search {

namespace {

constexpr unsigned count_bits = 16;

unsigned location_bits(const WeakLayout& layout) {
    return std::bit_width(layout.locations.size());
}

unsigned value_bits(const Program& program, SharedVariable variable) {
    return std::min(program.problem.cells[variable].width, 64U);
}

void read_old_store(const Program& program, BitReader& reader, History& history,
                    History::Store& store) {
    store.id = store.bit = history.id_count++;
    store.is_updated = reader.get(1) != 0;
    store.is_blurred = reader.get(1) != 0;
    store.shares_blur_with_next = reader.get(1) != 0;
    store.first_value = count(history.values);
    for (const SharedVariable variable : program.weak.locations[store.location].variables) {
        history.values.push_back(reader.get(value_bits(program, variable)));
    }
}

void read_stores(const Program& program, Words words, History& history) {
    const WeakLayout& layout = program.weak;
    BitReader reader(words);
    const auto old_count = static_cast<std::uint32_t>(reader.get(count_bits));
    history.width = old_count / 64 + 1;
    while (reader.get(1) != 0) {
        const auto location = static_cast<std::uint32_t>(reader.get(location_bits(layout)));
        History::Store store{location, history.add_views(layout.store_size)};
        if (reader.get(1) != 0) {
            read_old_store(program, reader, history, store);
        }
        for (std::uint32_t view = store.row; view != store.row + layout.store_size; ++view) {
            const std::uint32_t bits = reader.get(1) != 0 ? old_count : 0;
            for (std::uint32_t bit = 0; bit < bits; bit += 64) {
                history.view(view)[bit / 64] = reader.get(std::min(bits - bit, 64U));
            }
        }
        if (!history.stores.empty() && history.stores.back().shares_blur_with_next) {
            store.bit = history.stores.back().bit;
        }
        history.stores.push_back(store);
    }
}

}  // namespace

void unpack_history(const Program& program, const Locals& locals, const State& state,
                    History& history) {
    const WeakLayout& layout = program.weak;
    history.layout = &layout;
    history.width = 1;
    history.id_count = 0;
    history.views.clear();
    history.values.clear();
    history.stores.clear();
    history.knowers.clear();
    if (!state.history.empty()) {
        read_stores(program, state.history, history);
    }
    for (const auto& [local, threads] : state.groups) {
        History::Knower& knower = history.knowers.emplace_back(
            History::Knower{local, threads, history.add_views(layout.thread_size)});
        const Words words = locals.knowledge(local);
        if (!words.empty()) {
            knower.location = ~static_cast<std::uint32_t>(words[0]);
            knower.barrier = ~static_cast<std::uint32_t>(words[0] >> 32);
        }
        for (std::uint32_t index = 0; index + 1 < words.size(); ++index) {
            history.view(knower.row + index % layout.thread_size)[index / layout.thread_size] =
                words[index + 1];
        }
    }
}

const Outlook& HistoryPacker::outlook_of(const History::Knower& knower) const {
    const Local& local = locals_[knower.local];
    const bool may_ask = knower.count != 0 && !is_over(local.status);
    return program_.outlooks[may_ask ? program_.classes[local.class_id].outlook[local.step] : 0];
}

/// One past `latest` if nobody needs even that.
std::size_t HistoryPacker::first_needed(const History& history, std::size_t first,
                                        std::size_t latest) const {
    const std::uint32_t location = history.stores[latest].location;
    bool is_needed = false;
    std::size_t oldest = latest;
    for (const History::Knower& knower : history.knowers) {
        const Outlook& outlook = outlook_of(knower);
        is_needed |= outlook.needs[location];
        if (!outlook.acts_on_old[location]) {
            continue;
        }
        const auto is_of_use = [&](const History::Store& store) {
            return !is_out_of_date(history, knower, store) &&
                   (outlook.loads_old[location] || !store.is_updated);
        };
        oldest = first + static_cast<std::size_t>(std::find_if(&history.stores[first],
                                                               &history.stores[oldest], is_of_use) -
                                                  &history.stores[first]);
    }
    return is_needed ? history.blur_begin(oldest) : latest + 1;
}

void HistoryPacker::drop_dead_stores(History& history) const {
    std::vector<History::Store>& stores = history.stores;
    for (std::size_t end = stores.size(); end != 0;) {
        std::size_t first = end - 1;
        while (first != 0 && stores[first - 1].id != none) {
            --first;
        }
        const auto begin = stores.begin() + static_cast<std::ptrdiff_t>(first);
        stores.erase(begin, begin + static_cast<std::ptrdiff_t>(
                                        first_needed(history, first, end - 1) - first));
        end = first;
    }
}

void HistoryPacker::number_stores(const History& history) {
    numbers_.assign(history.id_count, none);
    runs_.clear();
    old_count_ = 0;
    for (const History::Store& store : history.stores) {
        if (store.id == none) {
            continue;
        }
        const bool continues = !runs_.empty() &&
                               runs_.back().from + runs_.back().length == store.bit &&
                               store.bit % 64 != 0 && old_count_ % 64 != 0;
        if (continues) {
            ++runs_.back().length;
        } else {
            runs_.push_back({store.bit, old_count_, 1});
        }
        numbers_[store.id] = old_count_++;
    }
    for (std::size_t id = 0; id < survivors_.size(); ++id) {
        numbers_[id] = numbers_[survivors_[id]];
    }
    if (old_count_ >> count_bits != 0) {
        throw TooLarge{};
    }
}

bool HistoryPacker::renumber(const History& history, std::uint32_t row, std::uint32_t size) {
    renumbered_.assign(std::size_t{size} * (old_count_ / 64 + 1), 0);
    Word any = 0;
    for (const auto& [from, to, length] : runs_) {
        const Word* source = history.view(row) + from / 64;
        Word* const target = &renumbered_[std::size_t{size} * (to / 64)];
        for (std::uint32_t view = 0; view < size; ++view, source += history.width) {
            const Word bits = *source >> from % 64 & ~Word{0} >> (64 - length);
            target[view] |= bits << to % 64;
            any |= bits;
        }
    }
    work_ += 3 + size * runs_.size() / 4;
    return any != 0;
}

void HistoryPacker::write_views(BitWriter& writer, std::uint32_t size) const {
    for (std::uint32_t view = 0; view < size; ++view) {
        bool has_bits = false;
        for (std::size_t word = view; word < renumbered_.size(); word += size) {
            has_bits |= renumbered_[word] != 0;
        }
        writer.put(has_bits, 1);
        for (std::uint32_t bit = 0; has_bits && bit < old_count_; bit += 64) {
            writer.put(renumbered_[bit / 64 * size + view], std::min(old_count_ - bit, 64U));
        }
    }
}

void HistoryPacker::write_stores(const History& history) {
    if (old_count_ == 0) {
        next_.history.clear();
        return;
    }
    BitWriter writer(next_.history);
    writer.put(old_count_, count_bits);
    bool follows_old = false;
    for (const History::Store& store : history.stores) {
        const bool is_old = store.id != none;
        const bool knows = renumber(history, store.row, layout_.store_size);
        if (!std::exchange(follows_old, is_old) && !is_old && !knows) {
            continue;
        }
        writer.put(1, 1);
        writer.put(store.location, location_bits(layout_));
        writer.put(is_old, 1);
        if (is_old) {
            for (const bool flag :
                 {store.is_updated, store.is_blurred, store.shares_blur_with_next}) {
                writer.put(flag, 1);
            }
            const Word* value = history.values_of(store).data();
            for (const SharedVariable variable : layout_.locations[store.location].variables) {
                writer.put(*value++, value_bits(program_, variable));
            }
        }
        write_views(writer, layout_.store_size);
    }
    writer.put(0, 1);
}

/// Its first word has the location and the barrier. Words of 0 at the end are left out.
std::uint32_t HistoryPacker::knowledge_of(History& history, const History::Knower& knower) {
    const Outlook& outlook = outlook_of(knower);
    if (!outlook.needs_knowledge && knower.barrier == none) {
        return 0;
    }
    const std::uint32_t size = layout_.thread_size;
    renumber(history, knower.row, size);
    bool awaits_other_location = false;
    for (std::size_t first = 0; first < renumbered_.size(); first += size) {
        Word* const views = &renumbered_[first];
        for (std::uint32_t view = 0; layout_.has_fences && view < layout_.knowledge_size; ++view) {
            views[layout_.collected + view] &= outlook.needs_collected ? ~views[view] : 0;
            views[layout_.released + view] &= outlook.needs_released ? ~Word{0} : 0;
        }
        awaits_other_location |=
            !std::equal(views + layout_.parted, views + layout_.parted + layout_.past_size,
                        views + layout_.before_access);
    }
    renumbered_.insert(renumbered_.begin(), Word{~knower.barrier} << 32 |
                                                (awaits_other_location ? ~knower.location : 0));
    while (!renumbered_.empty() && renumbered_.back() == 0) {
        renumbered_.pop_back();
    }
    return locals_.intern_knowledge(renumbered_);
}

const State& HistoryPacker::pack(History& history, const State& state, Change& change) {
    history.knowers[history.mover].local = change.to;
    births_.assign(change.births.begin(), change.births.end());
    for (std::size_t birth = 0; birth < births_.size(); ++birth) {
        history.knowers[history.mover + 1 + birth].local = births_[birth].second;
    }
    drop_dead_stores(history);
    if (program_.most_repeats != none) {
        survivors_.resize(history.id_count);
        std::iota(survivors_.begin(), survivors_.end(), 0);
        blur(history, program_.most_repeats, survivors_);
    }
    number_stores(history);
    write_stores(history);

    images_.clear();
    next_.groups.assign(1, {change.from, 1});
    for (std::uint32_t index = 0; index < history.knowers.size(); ++index) {
        if (const History::Knower& knower = history.knowers[index]; knower.count != 0) {
            const LocalId image =
                locals_.with_knowledge(knower.local, knowledge_of(history, knower));
            images_.emplace_back(knower.local, image);
            if (index < history.mover) {
                next_.add(image, knower.count);
            }
        }
    }
    next_.spent = state.spent;
    next_.pages = state.pages;
    change.to = image_of(change.to);
    for (auto& [thread, local] : births_) {
        local = image_of(local);
    }
    change.births = births_;
    work_ += 10 * history.knowers.size();
    return next_;
}

LocalId HistoryPacker::image_of(LocalId local) const {
    const auto found = std::ranges::find(images_, local, &std::pair<LocalId, LocalId>::first);
    return found != images_.end() ? found->second : local;
}

}  // namespace plait::search
