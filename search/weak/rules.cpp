/// Coherence needs only the first view of knowledge, as in the view machines of Kang and others
/// (POPL 2017). The rest keeps RC11's order on `seq_cst` events free of cycles, with no list of
/// them; runtime/axioms/sc_axiom.cpp has its definition.
///
/// An edge to an event that is there already comes from an access that lags behind some store. If
/// the access is `seq_cst`, there is one from it to each later `seq_cst` store, and to each fence
/// that a later store happens before. From the fences that happen before the access, there is one
/// also to each fence that a later store's reader happens before. The two views of a past say for
/// each store whether the past has any such event. So they show whether the edge would close a
/// cycle, and which pasts it makes grow.
#include "search/weak/rules.hpp"

#include <algorithm>

namespace plait::search {

bool is_out_of_date(const History& history, const History::Knower& knower,
                    const History::Store& store) {
    const WeakLayout& layout = *history.layout;
    return history.has(knower.row + WeakLayout::seen, store.bit) ||
           (layout.has_sc_fences &&
            history.has(knower.row + layout.fences + layout.past_size - 1, store.bit)) ||
           (layout.has_sc_accesses && layout.locations[store.location].lags_in_order &&
            history.has(knower.row + layout.before_access, store.bit));
}

Few<std::uint32_t, 16> Rules::lags_of(const WeakStep& step) {
    const std::size_t latest = history_.latest(step.location);
    Few<std::uint32_t, 16> lags{0};
    for (std::uint32_t lag = 1; lag <= latest; ++lag) {
        const History::Store& store = history_.stores[latest - lag];
        if (store.location != step.location || is_out_of_date(history_, mover(), store)) {
            break;
        }
        if (!step.surely_writes || !store.is_updated) {
            lags.push_back(lag);
        }
    }
    return lags;
}

void Rules::begin_event(std::uint32_t location) {
    if (!layout_.has_sc_accesses) {
        return;
    }
    History::Knower& thread = mover();
    const std::uint32_t own = thread.row + layout_.before_access;
    if (layout_.has_sc_fences) {
        join_past(thread.row + layout_.before_fence, own);
    }
    if (location == none || location != thread.location) {
        join_past(thread.row + layout_.parted, own);
        join_past(own, thread.row + layout_.parted);
    }
    thread.location = location;
}

void Rules::acquire(const Access& access) {
    if (is_acquire(access.order)) {
        join_knowledge(mover().row, row_of(access.source));
    } else if (layout_.has_fences && is_atomic(access.order) && !access.location.is_library) {
        join_knowledge(mover().row + layout_.collected, row_of(access.source));
    }
}

/// The edges into the access, and those into the fences that it will happen before.
bool Rules::follow_earlier_events(Access& access) {
    const std::uint32_t thread = mover().row;
    const std::uint32_t source = row_of(access.source);
    const bool has_own_past = access.location.own_past != none && is_atomic(access.order);
    if (layout_.has_sc_fences) {
        join_past(thread + layout_.before_fence,
                  source + (access.writes ? layout_.before_store : layout_.fences_before_load));
        if (has_own_past) {
            join_past(thread + layout_.before_fence, thread + access.location.own_past);
        }
    }
    if (access.order != MemoryOrder::seq_cst || access.location.is_library) {
        return true;
    }
    access.past = thread + layout_.before_access;
    join_past(access.past, thread + layout_.fences);
    join_past(access.past, source + (access.writes ? layout_.before_store : layout_.itself));
    if (has_own_past) {
        join_past(access.past, thread + access.location.own_past);
    }
    const std::uint32_t bit = history_.stores[access.source].bit;
    return bit == none || !history_.has(access.past, bit);
}

void Rules::outdate_earlier_stores(const Access& access) {
    const std::uint32_t thread = mover().row;
    const std::uint32_t location = history_.stores[access.own].location;
    for (std::size_t index = history_.blur_begin(access.own);
         index-- > 0 && history_.stores[index].location == location;) {
        const std::uint32_t bit = history_.stores[index].bit;
        history_.add(thread + WeakLayout::seen, bit);
        if (access.writes && layout_.past_size == 2) {
            history_.add(thread + WeakLayout::overwritten, bit);
        }
        if (access.writes && access.past != none) {
            history_.add(access.past, bit);
            history_.add(access.past + layout_.past_size - 1, bit);
        }
    }
}

/// The edges out of an access that lags, and out of the fences before it.
void Rules::precede_known_events(const Access& access) {
    const std::uint32_t bit = history_.stores[access.own].bit;
    const auto extend = [&](std::uint32_t past, std::uint32_t by_access, std::uint32_t by_fence) {
        if (history_.has(by_fence, bit)) {
            join_past(past, mover().row + layout_.fences);
        }
        if (access.past != none && history_.has(by_access, bit)) {
            join_past(past, access.past);
        }
    };
    const auto extend_pasts = [&](std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t past = first; past != end; past += layout_.past_size) {
            extend(past, past, past + layout_.past_size - 1);
        }
    };
    const auto extend_knowledge = [&](std::uint32_t row) {
        extend_pasts(row + layout_.fences, row + layout_.knowledge_size);
        // The fences that are yet to come.
        if (layout_.has_sc_fences) {
            extend(row + layout_.before_fence, row + WeakLayout::overwritten,
                   row + WeakLayout::seen);
        }
    };
    for (const History::Store& store : history_.stores) {
        extend_knowledge(store.row);
        extend_pasts(store.row + layout_.knowledge_size, store.row + layout_.store_size);
    }
    for (const History::Knower& knower : history_.knowers) {
        for (std::uint32_t row = 0; row != layout_.before_access; row += layout_.knowledge_size) {
            extend_knowledge(knower.row + row);
        }
        extend_pasts(knower.row + layout_.before_access, knower.row + layout_.thread_size);
    }
}

/// The edges into accesses that are yet to come. Nothing in a blur is known to come first.
void Rules::precede_later_accesses(const Access& access) {
    const std::uint32_t fences = mover().row + layout_.fences;
    const History::Store& own = history_.stores[access.own];
    if (access.writes) {
        const std::uint32_t source = row_of(access.source);
        history_.copy(own.row + layout_.before_store, source + layout_.before_store,
                      3 * layout_.past_size);
        if (!own.is_blurred) {
            join_past(own.row + layout_.fences_before_load, source + layout_.fences_before_store);
        }
    }
    for (std::size_t index = own.is_blurred ? history_.blur_last(access.own) + 1 : access.own;
         index < history_.stores.size() && history_.stores[index].location == own.location;
         ++index) {
        const std::uint32_t row = row_of(index);
        join_past(row + layout_.before_store, access.past != none ? access.past : fences);
        join_past(row + layout_.fences_before_store, fences);
        if (access.writes || index != access.own) {
            join_past(row + layout_.fences_before_load, fences);
        }
    }
}

void Rules::release(const Access& access) {
    const std::uint32_t own = row_of(access.own);
    if (is_release(access.order)) {
        join_knowledge(own, mover().row);
    } else if (layout_.has_fences && is_atomic(access.order) && !access.location.is_library) {
        join_knowledge(own, mover().row + layout_.released);
    }
    if (access.reads) {
        join_knowledge(own, row_of(access.source));
    }
    if (access.past != none) {
        join_past(own + layout_.itself, access.past);
    }
}

bool Rules::access(const WeakStep& step, std::size_t source, bool writes,
                   std::span<const Word> kept) {
    Access access{layout_.locations[step.location],
                  writes ? step.order : step.failure_order,
                  step.reads,
                  writes,
                  source,
                  source + writes};
    if (writes && history_.stores[source].is_updated) {
        return false;
    }
    if (is_atomic(access.order)) {
        begin_event(step.location);
    }
    if (access.reads) {
        acquire(access);
    }
    if (layout_.has_sc() && !follow_earlier_events(access)) {
        return false;
    }
    if (writes) {
        history_.insert_after(source, kept);
        history_.stores[source].is_updated = access.reads && !history_.stores[source].is_blurred;
    }
    outdate_earlier_stores(access);
    if (layout_.has_sc()) {
        if (history_.stores[access.own].bit != none) {
            precede_known_events(access);
        }
        precede_later_accesses(access);
    }
    if (access.past != none && access.location.own_past != none) {
        join_past(mover().row + access.location.own_past, access.past);
    }
    if (writes) {
        release(access);
    }
    return true;
}

void Rules::fence(MemoryOrder order) {
    const std::uint32_t thread = mover().row;
    if (is_acquire(order)) {
        join_knowledge(thread, thread + layout_.collected);
    }
    if (order == MemoryOrder::seq_cst) {
        const std::uint32_t past = thread + layout_.before_fence;
        history_.join(past, thread + WeakLayout::overwritten, 1);
        history_.join(past + layout_.past_size - 1, thread + WeakLayout::seen, 1);
        join_past(thread + layout_.fences, past);
    }
    if (is_release(order)) {
        join_knowledge(thread + layout_.released, thread);
    }
}

/// Those that wait do nothing until the round is full, so they may as well learn then.
void Rules::arrive(const WeakStep& step) {
    mover().barrier = step.location;
    const auto waits = [&](const History::Knower& knower) {
        return knower.barrier == step.location && knower.count != 0;
    };
    std::uint32_t arrivals = 0;
    for (const History::Knower& knower : history_.knowers) {
        arrivals += waits(knower) ? knower.count : 0;
    }
    if (arrivals < step.arrivals) {
        return;
    }
    for (const History::Knower& knower : history_.knowers) {
        if (waits(knower)) {
            join_knowledge(mover().row, knower.row);
        }
    }
    for (History::Knower& knower : history_.knowers) {
        if (waits(knower)) {
            join_knowledge(knower.row, mover().row);
            knower.barrier = none;
        }
    }
}

/// All accesses so far happen before this one, and it before all that follow.
void Rules::overwrite(std::uint32_t location) {
    std::erase_if(history_.stores,
                  [location](const History::Store& store) { return store.location == location; });
}

void Rules::take(const WeakStep& step) {
    using Act = WeakStep::Act;
    if (step.act == Act::overwrite) {
        overwrite(step.location);
        return;
    }
    begin_event(step.act == Act::pass ? step.location : none);
    if (step.act == Act::fence) {
        fence(step.order);
    } else if (step.act == Act::arrive) {
        arrive(step);
    } else if (step.act != Act::pass) {
        const std::uint32_t carrier = row_of(history_.latest(step.location));
        const bool ends = step.act == Act::end;
        join_knowledge(ends ? carrier : mover().row, ends ? mover().row : carrier);
    }
}

void Rules::create() {
    begin_event(none);
    const std::uint32_t row = history_.add_views(layout_.thread_size);
    join_knowledge(row, mover().row);
    history_.knowers.push_back({.count = 1, .row = row});
}

}  // namespace plait::search
