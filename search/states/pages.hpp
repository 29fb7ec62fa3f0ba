#pragma once

#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// A place's number among those that can change and be read.
using Slot = std::uint32_t;

/// Shared memory as a state holds it: one word for each page of slots. Pages are stored once, so a
/// move costs about the square root of the memory's size. A page of one slot is its own word.
class Pages {
public:
    explicit Pages(const Program& program);

    /// `none` for a place that states leave out.
    Slot slot_of(Place place) const { return slots_[place]; }
    std::uint32_t page_of(Slot slot) const { return slot >> shift_; }
    std::uint32_t offset_of(Slot slot) const { return slot & (page_size() - 1); }
    std::uint32_t page_size() const { return 1U << shift_; }
    /// By slot.
    std::span<const Place> places() const { return places_; }
    /// The last page may have fewer places than slots.
    std::span<const Place> places_in(std::uint32_t page) const {
        const auto rest = std::span(places_).subspan(std::size_t{page} << shift_);
        return rest.first(std::min<std::size_t>(rest.size(), page_size()));
    }

    Words initial() const { return initial_; }
    Words contents(const Word& word) const {
        return shift_ == 0 ? Words(&word, 1) : stored_[static_cast<std::uint32_t>(word)];
    }
    Word word_for(Words contents) { return shift_ == 0 ? contents[0] : stored_.insert(contents); }
    std::size_t bytes() const { return stored_.bytes(); }

private:
    std::vector<Slot> slots_;
    std::vector<Place> places_;
    unsigned shift_ = 0;
    Interner stored_;
    std::vector<Word> initial_;
};

}  // namespace plait::search
