#include "search/team/courier.hpp"

#include <functional>
#include <string_view>

namespace plait::search {

namespace {

/// Calls `visit(head, groups, pages, clocks)` for each state.
template <class Visit>
void for_each_state(Arrivals& arrivals, std::size_t page_count, Visit visit) {
    Word* next = arrivals.words.data();
    for (Arrivals::Head& head : arrivals.heads) {
        const std::size_t groups = State::group_count(next[0]);
        visit(head, std::span(next + 1, groups), std::span(next + 1 + groups, page_count),
              std::span(next + head.size, head.clock_size));
        next += head.size + head.clock_size;
    }
}

Word with_local(Word group, LocalId local) {
    return Word{local} << 32 | static_cast<std::uint32_t>(group);
}

template <class Items>
Word hash_bytes(const Items& items) {
    static_assert(std::has_unique_object_representations_v<std::ranges::range_value_t<Items>>);
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes()});
}

}  // namespace

std::uint32_t fingerprint_of(Words state, const Locals& locals, const Pages& pages) {
    const std::size_t groups = State::group_count(state[0]);
    Word hash = state[0];
    // Their order is that of their numbers, which a sum does not show.
    for (const Word group : state.subspan(1, groups)) {
        hash += stir(0, with_local(group, locals[static_cast<LocalId>(group >> 32)].fingerprint));
    }
    for (const Word page : state.subspan(1 + groups, pages.initial().size())) {
        hash = stir(hash, pages.fingerprint(page));
    }
    for (const Word word : state.subspan(1 + groups + pages.initial().size())) {
        hash = stir(hash, word);
    }
    return hash_of({&hash, 1});
}

std::uint32_t fingerprint_of(const Program& program, const Pages& pages,
                             const ClockLayout& clocks) {
    std::vector<Word> parts{hash_bytes(program.initial),   hash_bytes(program.class_of),
                            hash_bytes(pages.variables()), hash_bytes(clocks.clock_of),
                            program.shifts.size(),         program.is_relaxed};
    for (const ThreadClass& thread_class : program.classes) {
        parts.insert(parts.end(), {hash_bytes(thread_class.code.instructions),
                                   hash_bytes(thread_class.code.initial),
                                   hash_bytes(thread_class.live_registers)});
    }
    for (const std::vector<std::uint32_t>& components : clocks.component_at) {
        parts.push_back(hash_bytes(components));
    }
    return hash_of(parts);
}

std::uint32_t Courier::Index::place_of(std::uint32_t id) {
    if (id >= places_.size()) {
        places_.resize(id + id / 2 + 1);
    }
    if (places_[id] >= ids_.size() || ids_[places_[id]] != id) {
        places_[id] = count(ids_);
        ids_.push_back(id);
    }
    return places_[id];
}

void Courier::put_local(Parcel& parcel, LocalId local) const {
    put_all(parcel, locals_.words(local));
    put_all(parcel, locals_.knowledge(local));
}

LocalId Courier::get_local(ParcelReader& reader) {
    const Words words = reader.get_words();
    return locals_.adopt(words, reader.get_words());
}

void Courier::pack(Arrivals& arrivals, Parcel& parcel) {
    local_index_.clear();
    page_index_.clear();
    for_each_state(arrivals, pages_.stored_per_state(),
                   [this](auto&, std::span<Word> groups, std::span<Word> pages, auto) {
                       for (Word& group : groups) {
                           group = with_local(group, local_index_.place_of(group >> 32));
                       }
                       for (Word& page : pages) {
                           page = page_index_.place_of(static_cast<std::uint32_t>(page));
                       }
                   });
    put(parcel, local_index_.ids().size(), page_index_.ids().size());
    for (const LocalId local : local_index_.ids()) {
        put_local(parcel, local);
    }
    for (const Word page : page_index_.ids()) {
        put_all(parcel, pages_.contents(page));
    }
    put_all(parcel, arrivals.heads);
    put_all(parcel, arrivals.words);
    arrivals.heads.clear();
    arrivals.words.clear();
}

/// Each group's clocks go with it.
void Courier::sort_groups(std::span<Word> groups, std::span<Word> clocks) const {
    const std::size_t size =
        clocks.empty() ? 0 : clock_layout_.words_per_clock * clock_layout_.clocks_per_group;
    Word* const own =
        clocks.data() +
        (clocks.empty() ? 0 : clock_layout_.words_per_clock * clock_layout_.first_own_clock);
    for (std::size_t next = 1; next < groups.size(); ++next) {
        for (std::size_t at = next; at > 0 && groups[at - 1] > groups[at]; --at) {
            std::swap(groups[at - 1], groups[at]);
            std::swap_ranges(own + (at - 1) * size, own + at * size, own + at * size);
        }
    }
}

void Courier::unpack(ParcelReader& reader, Arrivals& arrivals) {
    their_locals_.resize(reader.get<std::size_t>());
    their_pages_.resize(reader.get<std::size_t>());
    std::ranges::generate(their_locals_, [&] { return get_local(reader); });
    std::ranges::generate(their_pages_, [&] { return pages_.word_for(reader.get_words()); });
    reader.get_all(arrivals.heads);
    reader.get_all(arrivals.words);
    for_each_state(arrivals, pages_.stored_per_state(),
                   [this](Arrivals::Head& head, std::span<Word> groups, std::span<Word> pages,
                          std::span<Word> clocks) {
                       for (Word& group : groups) {
                           group = with_local(group, their_locals_[group >> 32]);
                       }
                       sort_groups(groups, clocks);
                       for (Word& page : pages) {
                           page = their_pages_[page];
                       }
                       head.hash = hash_of({groups.data() - 1, head.size});
                   });
}

}  // namespace plait::search
