/// The words of a history are the number of old stores, and then for each store: a 1, its location,
/// whether it is old, if so its flags and values, and its views. For each 64 views, a bit says
/// which are not empty, and the bits of those follow. Last comes a 0. With no old store there are
/// no words.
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

void read_views(BitReader& reader, std::uint32_t old_count, History& history, std::uint32_t row) {
    const std::uint32_t size = history.layout->store_size;
    for (std::uint32_t first = 0; first < size; first += 64) {
        for (Word filled = reader.get(std::min(size - first, 64U)); filled != 0;
             filled &= filled - 1) {
            Word* const view = history.view(row + first + std::countr_zero(filled));
            for (std::uint32_t bit = 0; bit < old_count; bit += 64) {
                view[bit / 64] = reader.get(std::min(old_count - bit, 64U));
            }
        }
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
        read_views(reader, old_count, history, store.row);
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

void HistoryPacker::gather_outlooks(const History& history) {
    outlooks_.clear();
    for (const History::Knower& knower : history.knowers) {
        const Local& local = locals_[knower.local];
        const bool may_ask = knower.count != 0 && !is_over(local.status);
        outlooks_.push_back(
            &program_.outlooks[may_ask ? program_.classes[local.class_id].outlook[local.step] : 0]);
    }
}

/// One past `latest` if nobody needs even that.
std::size_t HistoryPacker::first_needed(const History& history, std::size_t first,
                                        std::size_t latest) const {
    const std::uint32_t location = history.stores[latest].location;
    if (std::ranges::none_of(outlooks_,
                             [location](const Outlook* each) { return each->needs[location]; })) {
        return latest + 1;
    }
    std::size_t oldest = latest;
    for (std::size_t index = 0; index < outlooks_.size() && oldest != first; ++index) {
        const History::Knower& knower = history.knowers[index];
        const Outlook& outlook = *outlooks_[index];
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
    return history.blur_begin(oldest);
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

void HistoryPacker::renumber(const History& history) {
    view_count_ = history.views.size() / history.width;
    renumbered_.assign(view_count_ * (old_count_ / 64 + 1), 0);
    for (const Run run : runs_) {
        const Word* const source = history.views.data() + run.from / 64;
        Word* const target = &renumbered_[view_count_ * (run.to / 64)];
        const Word mask = ~Word{0} >> (64 - run.length);
        for (std::size_t view = 0, views = view_count_, width = history.width; view < views;
             ++view) {
            target[view] |= (source[view * width] >> run.from % 64 & mask) << run.to % 64;
        }
    }
    work_ += view_count_ * (runs_.size() + 4) / 6;
}

Word HistoryPacker::find_filled(std::uint32_t first, std::uint32_t size) const {
    Word filled = 0;
    for (std::size_t word = first; word < renumbered_.size(); word += view_count_) {
        for (std::uint32_t view = 0; view < size; ++view) {
            filled |= Word{renumbered_[word + view] != 0} << view;
        }
    }
    return filled;
}

void HistoryPacker::write_views(BitWriter& writer, std::uint32_t row) const {
    for (std::uint32_t first = 0; first < layout_.store_size; first += 64) {
        const std::uint32_t size = std::min(layout_.store_size - first, 64U);
        Word filled = find_filled(row + first, size);
        for (writer.put(filled, size); filled != 0; filled &= filled - 1) {
            const std::size_t view = row + first + std::countr_zero(filled);
            for (std::uint32_t bit = 0; bit < old_count_; bit += 64) {
                writer.put(renumbered_[bit / 64 * view_count_ + view],
                           std::min(old_count_ - bit, 64U));
            }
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
        const bool may_be_left_out =
            !std::exchange(follows_old, is_old) && !is_old && layout_.store_size <= 64;
        if (may_be_left_out && find_filled(store.row, layout_.store_size) == 0) {
            continue;
        }
        writer.put(1 | Word{store.location} << 1, 1 + location_bits(layout_));
        writer.put(is_old, 1);
        if (is_old) {
            writer.put(Word{store.is_updated} | Word{store.is_blurred} << 1 |
                           Word{store.shares_blur_with_next} << 2,
                       3);
            const Word* value = history.values_of(store).data();
            for (const SharedVariable variable : layout_.locations[store.location].variables) {
                writer.put(*value++, value_bits(program_, variable));
            }
        }
        write_views(writer, store.row);
    }
    writer.put(0, 1);
}

/// The first word of its knowledge has the location and the barrier. Words of 0 at the end are left
/// out.
LocalId HistoryPacker::local_of(const History::Knower& knower, const Outlook& outlook,
                                bool is_packed) {
    if (!outlook.needs_knowledge && knower.barrier == none) {
        return locals_.with_knowledge(knower.local, 0);
    }
    knowledge_.resize(1);
    bool awaits_other_location = false;
    for (std::size_t first = knower.row; first < renumbered_.size(); first += view_count_) {
        Word* const views = &renumbered_[first];
        for (std::uint32_t view = 0; layout_.has_fences && view < layout_.knowledge_size; ++view) {
            views[layout_.collected + view] &= outlook.needs_collected ? ~views[view] : 0;
            views[layout_.released + view] &= outlook.needs_released ? ~Word{0} : 0;
        }
        awaits_other_location |=
            !std::equal(views + layout_.parted, views + layout_.parted + layout_.past_size,
                        views + layout_.before_access);
        knowledge_.insert(knowledge_.end(), views, views + layout_.thread_size);
    }
    knowledge_[0] = Word{~knower.barrier} << 32 | (awaits_other_location ? ~knower.location : 0);
    while (!knowledge_.empty() && knowledge_.back() == 0) {
        knowledge_.pop_back();
    }
    const bool is_unchanged =
        is_packed && std::ranges::equal(knowledge_, locals_.knowledge(knower.local));
    return is_unchanged
               ? knower.local
               : locals_.with_knowledge(knower.local, locals_.intern_knowledge(knowledge_));
}

const State& HistoryPacker::pack(History& history, const State& state, Change& change) {
    history.knowers[history.mover].local = change.to;
    births_.assign(change.births.begin(), change.births.end());
    for (std::size_t birth = 0; birth < births_.size(); ++birth) {
        history.knowers[history.mover + 1 + birth].local = births_[birth].second;
    }
    gather_outlooks(history);
    drop_dead_stores(history);
    if (program_.most_repeats != none) {
        survivors_.resize(history.id_count);
        std::iota(survivors_.begin(), survivors_.end(), 0);
        blur(history, program_.most_repeats, survivors_);
    }
    number_stores(history);
    renumber(history);
    write_stores(history);

    images_.clear();
    next_.groups.assign(1, {change.from, 1});
    for (std::uint32_t index = 0; index < history.knowers.size(); ++index) {
        if (const History::Knower& knower = history.knowers[index]; knower.count != 0) {
            const LocalId image = local_of(knower, *outlooks_[index], index < history.mover);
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
    work_ += 10 * (history.knowers.size() + history.stores.size());
    return next_;
}

LocalId HistoryPacker::image_of(LocalId local) const {
    const auto found = std::ranges::find(images_, local, &std::pair<LocalId, LocalId>::first);
    return found != images_.end() ? found->second : local;
}

}  // namespace plait::search
