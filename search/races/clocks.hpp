#pragma once

#include <set>
#include <vector>

#include "search/machine/machine.hpp"
#include "search/races/clock_layout.hpp"
#include "search/symmetry/id_symmetry.hpp"
#include "search/weak/history.hpp"

namespace plait::search {

/// Follows happens-before for all accesses at once, where the ghosts follow one in each execution.
///
/// Each thread and each carrier has a clock: the components in which it may not yet be after every
/// access. Clocks go with a state, but do not tell states apart: where two ways meet, their bits
/// are joined. So they cost no states and miss no race, but may suspect one that no way has.
class Clocks {
public:
    Clocks(const Program& program, const ClockLayout& layout, const Locals& locals);

    /// Each of these begins a successor's clocks.
    void start(LocalId main);
    void copy(const State& state, Words clocks);

    /// A thread of a group of the copied state takes a transition. True if it has set a mark.
    bool follow(const Change& change, std::span<const std::uint32_t> actions,
                std::span<const History::Exchange> exchanges = {});

    /// Each old store has a clock too, for what its carrier held. See `HistoryPacker::numbers`.
    void renumber_old_stores(std::span<const std::uint32_t> numbers, std::uint32_t old_count);
    void swap(Member member, IdSymmetry& symmetry);
    template <class Image>
    void rename(Image image_of) {
        for (Group& holder : holders_) {
            holder.local = image_of(holder.local);
        }
    }
    /// In the order of the successor's groups.
    void append_to(std::vector<Word>& words);
    /// A holder has made accesses in these components.
    void mark_all(Words components, std::size_t holder);
    /// The carriers' clocks; and those of a group of the copied state, or of a thread made since.
    Words shared_clocks() const { return Words(words_).first(word_of(0)); }
    Words own_clocks(std::size_t holder) const {
        return Words(words_).subspan(word_of(holder), word_of(1) - word_of(0));
    }
    /// An access conflicts with those that set the mark, and may not be after these components.
    void check(SharedVariable mark, Words unknown);
    /// Those with which an access has seemed to race.
    const std::set<SharedVariable>& doubtful_marks() const { return doubtful_marks_; }
    std::uint64_t work() const { return work_; }

private:
    std::span<Word> clock(std::size_t index) {
        return {&words_[index * layout_.words_per_clock], layout_.words_per_clock};
    }
    std::size_t first_clock_of(std::size_t holder) const {
        return layout_.first_own_clock + holder * layout_.clocks_per_group;
    }
    std::size_t word_of(std::size_t holder) const {
        return first_clock_of(holder) * layout_.words_per_clock;
    }
    std::span<Word> old_clock(std::uint32_t id);
    void take_old_store(const History::Exchange& exchange);
    void put_back(const History::Exchange& exchange);
    std::size_t add_holder(LocalId local);
    std::size_t single_out(LocalId local);
    void learn(std::size_t learner, std::size_t source);
    void join(ClassId joined, std::size_t joiner);
    void assign(std::size_t target, std::size_t source);
    void mark(std::uint32_t component, std::size_t knower);

    const Program& program_;
    const ClockLayout& layout_;
    const Locals& locals_;
    std::vector<Word> words_;
    /// By the id of an old store. While an access is made, `spare_` has that of the latest.
    std::vector<Word> old_;
    std::vector<Word> spare_;
    /// Who has own clocks, in their order. Several may be in one local state.
    std::vector<Group> holders_;
    std::vector<std::uint32_t> order_;
    std::set<SharedVariable> doubtful_marks_;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
