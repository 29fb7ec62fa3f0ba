#pragma once

#include "search/weak/history.hpp"
#include "search/weak/weak_step.hpp"

namespace plait::search {

/// Whether a store is too old for any of these threads to act on.
bool is_out_of_date(const History& history, const History::Knower& knower,
                    const History::Store& store);

/// RC11, as what the events of the thread that moves do to a history.
class Rules {
public:
    explicit Rules(History& history) : history_(history), layout_(*history.layout) {}

    /// The lags that coherence leaves to an access, from 0 upwards.
    Few<std::uint32_t, 16> lags_of(const WeakStep& step);

    /// Reads the store with this index, or writes after it, or both. `kept` is as for
    /// `History::insert_after`. False if an axiom forbids it.
    bool access(const WeakStep& step, std::size_t source, bool writes, std::span<const Word> kept);
    /// Any other step.
    void take(const WeakStep& step);
    /// Adds a knower for the new thread.
    void create();

private:
    /// An access on its way to being made.
    struct Access {
        const WeakLayout::Location& location;
        MemoryOrder order;
        bool reads;
        bool writes;
        /// The store that it reads or follows, and the one that it reads or makes.
        std::size_t source;
        std::size_t own;
        /// Of a `seq_cst` access: the views of its past. Otherwise `none`.
        std::uint32_t past = none;
    };

    History::Knower& mover() { return history_.knowers[history_.mover]; }
    std::uint32_t row_of(std::size_t store) const { return history_.stores[store].row; }
    void join_past(std::uint32_t to, std::uint32_t from) {
        history_.join(to, from, layout_.past_size);
    }
    void join_knowledge(std::uint32_t to, std::uint32_t from) {
        history_.join(to, from, layout_.knowledge_size);
    }

    void begin_event(std::uint32_t location);
    void acquire(const Access& access);
    bool follow_earlier_events(Access& access);
    void outdate_earlier_stores(const Access& access);
    void precede_known_events(const Access& access);
    void precede_later_accesses(const Access& access);
    void release(const Access& access);
    void fence(MemoryOrder order);
    void arrive(const WeakStep& step);
    void overwrite(std::uint32_t location);

    History& history_;
    const WeakLayout& layout_;
};

}  // namespace plait::search
