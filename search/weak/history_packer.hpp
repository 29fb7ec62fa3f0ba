#pragma once

#include <span>
#include <utility>
#include <vector>

#include "search/weak/bit_stream.hpp"
#include "search/weak/history.hpp"

namespace plait::search {

/// A state has the stores as words of its own, and each local state has what its threads know.
void unpack_history(const Program& program, const Locals& locals, const State& state,
                    History& history);

/// Puts a history into a successor, without what no thread can ask any more. Equal histories get
/// equal words.
class HistoryPacker {
public:
    HistoryPacker(const Program& program, Locals& locals)
        : program_(program), layout_(program.weak), locals_(locals) {}

    /// `history` is what the move has made of that of `state`. The old stores get new numbers, so
    /// all local states may change: this rewrites `change`, and returns the state to apply it to.
    const State& pack(History& history, const State& state, Change& change);

    // These are about the latest call.
    LocalId image_of(LocalId local) const;
    /// By id: the number that an old store has now, or `none`.
    std::span<const std::uint32_t> numbers() const { return numbers_; }
    std::uint32_t old_store_count() const { return old_count_; }
    std::uint64_t work() const { return work_; }

private:
    /// Bits that stay together, within one word.
    struct Run {
        std::uint32_t from;
        std::uint32_t to;
        std::uint32_t length;
    };

    void gather_outlooks(const History& history);
    std::size_t first_needed(const History& history, std::size_t first, std::size_t latest) const;
    void drop_dead_stores(History& history) const;
    void number_stores(const History& history);
    void renumber(const History& history);
    /// Bit i is set if the i-th of these views, at most 64, is not empty.
    Word find_filled(std::uint32_t first, std::uint32_t size) const;
    void write_stores(const History& history);
    void write_views(BitWriter& writer, std::uint32_t row) const;
    /// `is_packed`: its local state has the knowledge that it had in the state.
    LocalId local_of(const History::Knower& knower, const Outlook& outlook, bool is_packed);

    const Program& program_;
    const WeakLayout& layout_;
    Locals& locals_;

    State next_;
    std::vector<std::pair<ThreadId, LocalId>> births_;
    std::vector<std::pair<LocalId, LocalId>> images_;
    std::vector<std::uint32_t> numbers_;
    std::vector<std::uint32_t> survivors_;
    std::vector<Run> runs_;
    std::uint32_t old_count_ = 0;
    /// The first word of each view, then the second, and so on.
    std::vector<Word> renumbered_;
    std::size_t view_count_ = 0;
    std::vector<Word> knowledge_;
    /// By knower.
    std::vector<const Outlook*> outlooks_;
    std::uint64_t work_ = 0;
};

}  // namespace plait::search
