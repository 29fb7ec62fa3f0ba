#pragma once

#include <vector>

#include "search/symmetry/colouring.hpp"

namespace plait::search {

/// Lets one state stand for all that differ from it only in the ids of threads.
///
/// That holds while the main thread is quiet, so the search puts it off for as long as it can.
/// Before the main thread moves again, the state is unfolded into all that it stood for.
class IdSymmetry {
public:
    IdSymmetry(const Program& program, Locals& locals, Pages& pages, Families families);

    const Families& families() const { return families_; }
    /// Whether a state stands for its images too.
    bool holds_in(const State& state) const;

    /// One of the images of a state, the same for all of them; the state itself if it stands for no
    /// other. Adds the swaps that lead there to `swaps`. Valid until the next call, as is
    /// `swapped`.
    Words canonicalise(Words state, std::vector<Member>& swaps);
    Words swapped(const State& state, Member member);
    LocalId swapped(LocalId local, Member member);
    std::uint64_t work() const { return work_; }

private:
    void spread_memory();
    void swap(Member member);
    Words repack();
    LocalId find_image(LocalId id, const Swap& swap);

    const Program& program_;
    Locals& locals_;
    Pages& pages_;
    Families families_;
    Colouring colouring_;
    /// By member and local state.
    std::vector<std::vector<LocalId>> images_;
    State state_;
    /// By memory index.
    std::vector<Word> memory_;
    std::vector<Word> words_;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
