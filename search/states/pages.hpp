#pragma once

#include <vector>

#include "search/compile/program.hpp"

namespace plait::search {

/// A shared variable's number among those that can change and be read.
using MemoryIndex = std::uint32_t;

/// Shared memory as a state holds it: one word for each page of variables. Pages are stored once,
/// so a move costs about the square root of the memory's size. A page of one variable is its own
/// word.
class Pages {
public:
    explicit Pages(const Program& program);

    /// `none` for a shared variable that states leave out.
    MemoryIndex index_of(SharedVariable variable) const { return indices_[variable]; }
    std::uint32_t page_of(MemoryIndex index) const { return index >> shift_; }
    std::uint32_t offset_of(MemoryIndex index) const { return index & (page_size() - 1); }
    std::uint32_t page_size() const { return 1U << shift_; }
    /// By memory index.
    std::span<const SharedVariable> variables() const { return variables_; }
    /// The last page may have fewer variables than it has room for.
    std::span<const SharedVariable> variables_in(std::uint32_t page) const {
        const auto rest = std::span(variables_).subspan(std::size_t{page} << shift_);
        return rest.first(std::min<std::size_t>(rest.size(), page_size()));
    }

    Words initial() const { return initial_; }
    Words contents(const Word& word) const {
        return shift_ == 0 ? Words(&word, 1) : stored_[static_cast<std::uint32_t>(word)];
    }
    Word word_for(Words contents) {
        return shift_ == 0
                   ? contents[0]
                   : stored_.insert(contents, [&] { fingerprints_.append(hash_of(contents)); });
    }
    /// How many of a state's words are numbers that only this process knows.
    std::size_t stored_per_state() const { return shift_ == 0 ? 0 : initial_.size(); }
    /// The same in all processes.
    Word fingerprint(Word word) const { return shift_ == 0 ? word : fingerprints_.data()[word]; }
    std::size_t bytes() const { return stored_.bytes() + fingerprints_.bytes(); }

private:
    std::vector<MemoryIndex> indices_;
    std::vector<SharedVariable> variables_;
    unsigned shift_ = 0;
    Interner stored_;
    Log<std::uint32_t> fingerprints_;
    std::vector<Word> initial_;
};

}  // namespace plait::search
