#pragma once

#include <set>
#include <vector>

#include "search/races/clocks.hpp"
#include "search/sets/move_table.hpp"

namespace plait::search {

/// Merged clocks for the set search, found once all tuples are known.
///
/// A memory has one clock for each carrier, and for each local state in its tuples. That stands for
/// all the tuples that have the local state, so it joins more ways than a state's clocks do. As
/// there, joining can only suspect more races.
///
/// Many accesses leave the memory as it is, so its clocks would have them even in tuples where they
/// are yet to come. So an access is *fresh* until its thread next passes on what it knows. Until
/// then nobody else can be after it, and only that thread's local state says that it has been made.
class SetClocks {
public:
    SetClocks(const Program& program, const Locals& locals, const ClockLayout& layout,
              const Levels& levels, const Diagrams& diagrams, MoveTable& table);

    /// For each memory without a selection, in the order of their ids: all its tuples. It is open.
    /// Throws TooLarge.
    void add(SetId tuples);
    /// Once all are added: passes one memory's clocks on. False if none has any news.
    bool advance();
    const std::set<SharedVariable>& doubtful_marks() const { return clocks_.doubtful_marks(); }
    std::uint64_t work() const { return work_ + clocks_.work(); }
    std::size_t bytes() const;

private:
    struct ClockedMove {
        /// Among its memory's local states.
        std::uint32_t from;
        Label to;
        MemoryId memory;
        /// The same of the thread that it joins, or `none`.
        std::uint32_t joined;
        Range actions;
        Range births;
    };

    struct ClockedMemory {
        /// In rising order.
        Range locals = {};
        Range moves = {};
        /// Where in `words_` they begin: those of the carriers, and then of each local state.
        std::size_t clocks = 0;
        /// There too, for each local state: a bit for each that some tuple has beside it.
        std::size_t company = 0;
        bool has_news = false;

        std::size_t company_words() const { return (locals.end - locals.first + 63) / 64; }
    };

    void list_nodes(SetId set);
    void find_company(const ClockedMemory& memory);
    void add_moves(ClockedMemory& memory);
    std::uint32_t place_in(const ClockedMemory& memory, Label label) const;
    std::span<Word> own_clocks(const ClockedMemory& memory, std::uint32_t place);
    template <class Visit>
    void for_each_beside(const ClockedMemory& memory, std::uint32_t place, Visit visit) const;
    void load_clocks(const ClockedMemory& source, const ClockedMove& move);
    void follow(const ClockedMemory& source, const ClockedMove& move);
    void publish_fresh_accesses();
    void pass_on(MemoryId id, const ClockedMove& move);
    void pass_to_company(const ClockedMemory& source, const ClockedMove& move, Words marked);
    void join(MemoryId id, std::span<Word> clocks, Words more);

    const Program& program_;
    const Locals& locals_;
    const ClockLayout& layout_;

    const Levels& levels_;
    const Diagrams& diagrams_;
    MoveTable& table_;
    Clocks clocks_;
    std::size_t shared_words_;
    /// Of a local state's clocks, which its fresh accesses follow.
    std::size_t own_words_;

    std::vector<ClockedMemory> memories_;
    std::vector<LocalId> members_;
    std::vector<ClockedMove> moves_;
    std::vector<std::uint32_t> actions_;
    std::vector<std::pair<ThreadId, LocalId>> births_;
    std::vector<Word> words_;
    /// Where the sweep is, and whether a memory that it has passed has news.
    MemoryId next_ = 0;
    bool needs_sweep_ = false;
    std::uint64_t work_ = 0;

    /// Of the memory that is being added: its nodes, each after those that it leads to.
    std::vector<SetId> nodes_;
    NodeNotes<std::uint32_t> node_numbers_;
    std::vector<Word> above_;
    std::vector<Word> below_;
    State holders_;
    std::vector<Word> scratch_;
    /// Of the thread that moves.
    std::vector<Word> fresh_;
};

}  // namespace plait::search
