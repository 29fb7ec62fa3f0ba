// Asks the race detector itself: the events between the two accesses are fed to it again with some
// orders made stronger, so release sequences and fences count just as they do in a run. An edge
// that is missing here costs a hint, but one too many would make a false one.
#include "drivers/findings/weak_orders.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "runtime/races/lockset.hpp"

namespace plait::drivers {
namespace {

using runtime::Address;
using runtime::EventKind;
using runtime::EventRecord;
using runtime::MemoryOrder;
using runtime::TraceEvent;

/// The search gives up after feeding this many events.
constexpr std::size_t most_fed_events = 4'000'000;

constexpr Address widest_access = 16;

/// Makes one access an acquire, or a release.
struct Strengthening {
    TraceEvent event;
    bool releases;
};

MemoryOrder strengthened(MemoryOrder order, bool releases) {
    if (releases) {
        return is_acquire(order) ? MemoryOrder::acq_rel : MemoryOrder::release;
    }
    return is_release(order) ? MemoryOrder::acq_rel : MemoryOrder::acquire;
}

/// Happens-before from one access to another, under other orders.
class Rerun {
public:
    Rerun(std::span<const EventRecord> events, const NeededOrders& orders, bool has_lags)
        : events_(events), orders_(orders), has_lags_(has_lags) {}

    bool orders(TraceEvent first, TraceEvent second) {
        for (TraceEvent index = first; index < second; ++index) {
            acquire(index);
            if (index == first) {
                races(index);
            }
            release(index);
        }
        acquire(second);
        return !races(second);
    }

private:
    /// Both accesses stand for plain writes of one byte.
    bool races(TraceEvent index) {
        return checker_.access({events_[index].thread, 0, 1, true, false, index}).has_value();
    }

    MemoryOrder order_of(TraceEvent index) const {
        const auto stronger = orders_.find(index);
        return stronger != orders_.end() ? stronger->second : order_taken(events_[index]);
    }

    static std::vector<Address> keys_of(const EventRecord& event) {
        std::vector<Address> keys(event.operation.hidden ? 1 : event.operation.size);
        for (Address key = event.address | Address{event.operation.hidden} << 63;
             Address & next : keys) {
            next = key++;
        }
        return keys;
    }

    /// Keeps what one store has published, for the accesses that lag.
    static Address key_of_store(TraceEvent store) { return Address{1} << 62 | store; }

    void acquire(TraceEvent index) {
        const EventRecord& event = events_[index];
        const EventKind kind = event.operation.kind;
        const MemoryOrder order = order_of(index);
        if (event.blocked) {
            return;
        }
        if (kind == EventKind::lock || (kind == EventKind::try_lock && event.read != 0)) {
            checker_.acquire(event.thread, event.address);
        } else if (kind == EventKind::join) {
            checker_.join(event.thread, static_cast<runtime::ThreadId>(event.address));
        } else if (kind == EventKind::barrier_leave && rounds_.contains(event.thread)) {
            checker_.acquire(event.thread, rounds_.at(event.thread));
        } else if ((kind == EventKind::update || (kind == EventKind::load && !event.forwarded)) &&
                   (!event.operation.hidden || is_acquire(order))) {
            for (const Address key :
                 event.lag != 0 ? std::vector{key_of_store(event.source)} : keys_of(event)) {
                checker_.atomic_read(event.thread, key, order);
            }
        }
    }

    void release(TraceEvent index) {
        const EventRecord& event = events_[index];
        if (event.blocked) {
            return;
        }
        switch (event.operation.kind) {
            case EventKind::unlock: checker_.release(event.thread, event.address); break;
            case EventKind::fence: checker_.fence(event.thread, event.operation.order); break;
            case EventKind::create:
                checker_.create(event.thread, static_cast<runtime::ThreadId>(event.address));
                break;
            case EventKind::barrier_arrive:
                rounds_[event.thread] =
                    runtime::mix_bits(event.address, event.read & ~(runtime::barrier_round - 1));
                checker_.release(event.thread, rounds_[event.thread]);
                break;
            case EventKind::commit:
                for (const Address key : keys_of(event)) {
                    checker_.commit_write(key, buffered_[{event.issue, key}]);
                }
                break;
            default: write(index); break;
        }
    }

    void write(TraceEvent index) {
        const EventRecord& event = events_[index];
        if (!event.wrote) {
            return;
        }
        // Fences do not synchronise through the library's cells.
        const MemoryOrder order = event.operation.hidden && !is_release(order_of(index))
                                      ? MemoryOrder::plain
                                      : order_of(index);
        const bool is_update = event.operation.kind == EventKind::update;
        if (event.lag != 0) {
            checker_.commit_write(key_of_store(index),
                                  checker_.copy_of(key_of_store(event.source)));
            checker_.atomic_write(event.thread, key_of_store(index), order, is_update);
            return;
        }
        for (const Address key : keys_of(event)) {
            if (event.operation.buffering == runtime::Buffering::buffered) {
                buffered_[{index, key}] = checker_.prepare_write(event.thread, order);
            } else {
                checker_.atomic_write(event.thread, key, order, is_update);
            }
        }
        if (has_lags_) {
            checker_.commit_write(key_of_store(index), checker_.copy_of(keys_of(event).front()));
        }
    }

    std::span<const EventRecord> events_;
    const NeededOrders& orders_;
    bool has_lags_;
    runtime::LocksetChecker checker_;
    std::map<std::pair<TraceEvent, Address>, runtime::Snapshot> buffered_;
    /// The key of each thread's latest barrier round.
    std::unordered_map<runtime::ThreadId, Address> rounds_;
};

/// The events whose results another one uses, up to `last`. A read that nothing uses cannot have
/// been meant to guard anything.
std::vector<bool> heeded_events(const runtime::Trace& trace, TraceEvent first, TraceEvent last) {
    std::vector<bool> heeded(trace.events.size());
    std::vector<bool> seen(trace.terms.size());
    for (TraceEvent index = first; index <= last; ++index) {
        const EventRecord& event = trace.events[index];
        std::vector<runtime::TraceTerm> pending{event.operation.subject};
        if (event.operation.kind != EventKind::update) {
            pending.push_back(event.operation.value);
        }
        for (const auto& operand :
             trace.operands.subspan(event.first_operand, event.operand_count)) {
            pending.push_back(operand.term);
        }
        while (!pending.empty()) {
            const runtime::TraceTerm id = pending.back();
            pending.pop_back();
            if (id == 0 || seen[id]) {
                continue;
            }
            seen[id] = true;
            if (const runtime::TermRecord& term = trace.terms[id];
                term.op == runtime::Operator::variable) {
                heeded[term.operands[0]] = true;
            } else if (term.op != runtime::Operator::constant) {
                pending.insert(pending.end(), term.operands.begin(), term.operands.end());
            }
        }
    }
    return heeded;
}

class OrderSearch {
public:
    OrderSearch(const TraceNames& names, TraceEvent first, TraceEvent second)
        : names_(names), events_(names.trace().events), first_(first), second_(second) {}

    NeededOrders run() && {
        const std::vector<Strengthening> candidates = all_candidates();
        if (candidates.empty() || suffice({}) || !suffice(candidates)) {
            return {};
        }
        // One culprit is likelier than several.
        for (const Strengthening& only : candidates) {
            if (fed_ > most_fed_events / 2) {
                break;
            }
            if (suffice({&only, 1})) {
                return orders_with({&only, 1});
            }
        }
        // The shortest start of the list that suffices ends in one that is needed.
        std::vector<Strengthening> needed;
        std::span<const Strengthening> rest = candidates;
        while (!suffice(needed)) {
            if (fed_ > most_fed_events || rest.empty()) {
                return {};
            }
            const auto last = std::ranges::partition_point(rest, [&](const Strengthening& end) {
                std::vector<Strengthening> tried = needed;
                tried.insert(tried.end(), rest.data(), &end + 1);
                return !suffice(tried);
            });
            needed.push_back(*last);
            rest = {rest.begin(), last};
        }
        return orders_with(needed);
    }

private:
    /// The aligned blocks of `widest_access` bytes that several threads access.
    std::unordered_set<Address> shared_words() const {
        std::unordered_map<Address, runtime::ThreadId> first_users;
        std::unordered_set<Address> shared;
        for (const EventRecord& event : events_.subspan(first_, second_ - first_ + 1)) {
            const Address word = event.address / widest_access;
            if (first_users.try_emplace(word, event.thread).first->second != event.thread) {
                shared.insert(word);
            }
        }
        return shared;
    }

    /// The likeliest first: an acquire guards what follows it, and a release what went before.
    std::vector<Strengthening> all_candidates() const {
        const std::vector<bool> heeded = heeded_events(names_.trace(), first_, second_);
        const std::unordered_set<Address> shared = shared_words();
        std::vector<Strengthening> releases;
        std::vector<Strengthening> acquires;
        for (TraceEvent index = first_; index <= second_; ++index) {
            const EventRecord& event = events_[index];
            const EventKind kind = event.operation.kind;
            const MemoryOrder order = order_taken(event);
            const bool reads = kind == EventKind::load || kind == EventKind::update;
            if (!is_atomic(order) || !names_.sites().is_users(event.site) ||
                event.operation.hidden || !shared.contains(event.address / widest_access)) {
                continue;
            }
            if ((reads || kind == EventKind::store) && event.wrote && !is_release(order)) {
                releases.push_back({index, true});
            }
            if (reads && !is_acquire(order) && heeded[index]) {
                acquires.push_back({index, false});
            }
        }
        releases.insert(releases.end(), acquires.rbegin(), acquires.rend());
        return releases;
    }

    NeededOrders orders_with(std::span<const Strengthening> changes) const {
        NeededOrders orders;
        for (const auto& [event, releases] : changes) {
            MemoryOrder& order =
                orders.try_emplace(event, order_taken(events_[event])).first->second;
            order = strengthened(order, releases);
        }
        return orders;
    }

    bool suffice(std::span<const Strengthening> changes) {
        fed_ += second_ - first_;
        return Rerun(events_, orders_with(changes), has_lags_).orders(first_, second_);
    }

    const TraceNames& names_;
    std::span<const EventRecord> events_;
    TraceEvent first_;
    TraceEvent second_;
    bool has_lags_ = std::ranges::any_of(events_, &EventRecord::lag);
    std::size_t fed_ = 0;
};

}  // namespace

std::string_view name_of(MemoryOrder order) {
    switch (order) {
        case MemoryOrder::relaxed: return "relaxed";
        case MemoryOrder::acquire: return "acquire";
        case MemoryOrder::release: return "release";
        case MemoryOrder::acq_rel: return "acq_rel";
        case MemoryOrder::seq_cst: return "seq_cst";
        case MemoryOrder::plain: break;
    }
    return "";
}

MemoryOrder order_taken(const EventRecord& event) {
    return event.operation.kind == EventKind::update && !event.wrote ? event.operation.failure_order
                                                                     : event.operation.order;
}

NeededOrders orders_against_race(const TraceNames& names) {
    const runtime::Trace& trace = names.trace();
    const auto event_of = [&](runtime::Role role) {
        const auto remark = std::ranges::find(trace.remarks, role, &runtime::Remark::role);
        return remark != trace.remarks.end() ? remark->event : runtime::no_event;
    };
    const TraceEvent first = event_of(runtime::Role::rival);
    const TraceEvent second = event_of(runtime::Role::culprit);
    if (first >= second || second >= trace.events.size()) {
        return {};
    }
    return OrderSearch(names, first, second).run();
}

}  // namespace plait::drivers
