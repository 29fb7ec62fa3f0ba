#include "drivers/findings/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "drivers/findings/actions.hpp"
#include "drivers/findings/call_history.hpp"
#include "drivers/findings/operand_routes.hpp"

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::EventRecord;
using runtime::ObjectKind;
using runtime::ObjectRecord;
using runtime::TraceEvent;

constexpr std::size_t kept_at_start = 10;
constexpr std::size_t kept_at_end = 30;
constexpr std::size_t kept_before_mark = 3;
constexpr std::size_t most_reordered = 12;
constexpr std::size_t most_explained = 8;
constexpr std::size_t most_premises = 24;
constexpr std::size_t least_omitted = 4;

/// An access of a test of linearizability to its own books.
bool keeps_books(const EventRecord& event) {
    return event.operation.call_part != runtime::CallPart::none;
}

bool is_end_of_call(const EventRecord& event) {
    return !event.blocked && (event.operation.call_part == runtime::CallPart::begins ||
                              event.operation.call_part == runtime::CallPart::returns);
}

/// What a library call is made for, as opposed to its bookkeeping.
bool is_landmark(const EventRecord& event) {
    switch (event.operation.kind) {
        case EventKind::create:
        case EventKind::join:
        case EventKind::lock:
        case EventKind::try_lock:
        case EventKind::unlock:
        case EventKind::pages:
        case EventKind::barrier_arrive:
        case EventKind::barrier_leave: return true;
        case EventKind::free: return !event.operation.local;
        default: return false;
    }
}

/// Of a library function's events, only those of the heaviest sort are shown.
using Weight = unsigned;
constexpr Weight memory_weight = 0;
constexpr Weight synchronisation_weight = 1;
constexpr Weight landmark_weight = 2;

Weight weight_of(const EventRecord& event, std::string_view callee) {
    // A container frees memory in passing.
    const bool is_bookkeeping =
        event.operation.kind == EventKind::free && callee.starts_with("std::");
    return is_landmark(event) && !is_bookkeeping ? landmark_weight
           : event.operation.hidden              ? synchronisation_weight
                                                 : memory_weight;
}

/// Holds even if no call of the function got as far as synchronising.
Weight least_weight(std::string_view callee) {
    constexpr std::array families{"pthread_", "sem_", "mtx_", "cnd_", "thrd_"};
    const bool synchronises = std::ranges::any_of(
        families, [&](const char* family) { return callee.starts_with(family); });
    return synchronises ? synchronisation_weight : memory_weight;
}

/// A step of the report: one event, or several of one copy or library call.
struct Entry {
    TraceEvent event;
    bool marked;
    /// A store buffer, an old store or too weak an order made a difference here.
    bool reordered;
    bool several = false;
};

/// Decides which events a reader needs.
class Selection {
public:
    Selection(const Vocabulary& words, const Interplay& interplay, const NeededOrders& needed)
        : words_(words),
          names_(words.names),
          interplay_(interplay),
          needed_(needed),
          events_(names_.trace().events) {
        const TraceNames& names = words.names;
        for (const runtime::Remark& remark : names.trace().remarks) {
            if (remark.role == runtime::Role::culprit || remark.role == runtime::Role::rival) {
                marked_.insert(remark.event);
            }
            involved_.insert(names.object_at(remark.address));
        }
        for (const EventRecord& event : events_) {
            if (event.lag != 0) {
                missed_.insert(event.missed);
            }
            if (origin(event).is_in_library() && !is_private_lock(event)) {
                Weight& heaviest = heaviest_of_callee_[callee(event)];
                heaviest = std::max(
                    {heaviest, weight_of(event, callee(event)), least_weight(callee(event))});
            }
            const ObjectRecord* object =
                is_access(event) ? names.object_at(event.address) : nullptr;
            if (object != nullptr && object->owner != event.thread) {
                involved_.insert(object);
            }
        }
    }

    std::vector<Entry> entries() const {
        std::vector<Entry> result;
        KnownPointers known;
        for (TraceEvent index = 0; index < events_.size(); ++index) {
            const bool marked = marked_.contains(index);
            const EventRecord& event = events_[index];
            if (keeps_books(event)) {
                if (is_end_of_call(event)) {
                    result.push_back({index, false, false});
                }
                continue;
            }
            const bool reordered =
                interplay_.delayed.contains(index) || interplay_.overtaken.contains(index) ||
                needed_.contains(index) || event.lag != 0 || missed_.contains(index);
            const bool is_news = !is_known(event, known) &&
                                 (result.empty() || !repeats(events_[result.back().event], event));
            if (!marked && !reordered && !(is_news && matters(event))) {
                continue;
            }
            if (result.empty() || !continues(events_[result.back().event], events_[index])) {
                result.push_back({index, marked, reordered});
                continue;
            }
            Entry& last = result.back();
            if (marked || (!last.marked && !last.reordered &&
                           (reordered || says_more(event, events_[last.event])))) {
                last.event = index;
            }
            last.marked |= marked;
            last.reordered |= reordered;
            last.several = true;
        }
        return result;
    }

private:
    Origin origin(const EventRecord& event) const {
        return names_.origin(event.context, event.site);
    }

    std::string_view callee(const EventRecord& event) const { return origin(event).callee; }

    /// A lock by which a model makes its call one step: a futex's, or one on the library's own
    /// data.
    bool is_private_lock(const EventRecord& event) const {
        const EventKind kind = event.operation.kind;
        if (kind != EventKind::lock && kind != EventKind::unlock) {
            return false;
        }
        const ObjectRecord* object = names_.object_at(event.address);
        return callee(event) == "syscall" || (object != nullptr && !is_users(object) &&
                                              callee(event).find("lock") == std::string_view::npos);
    }

    /// Taking the lock of a pipe, eventfd or epoll set stands for the call, which orders threads.
    bool begins_transfer(const EventRecord& event) const {
        const ObjectRecord* object = names_.object_at(event.address);
        return event.operation.kind == EventKind::lock && object != nullptr &&
               names_.sites()[object->made.front()].text == "__plait_kernel_locks";
    }

    bool matters(const EventRecord& event) const {
        const Origin from = origin(event);
        if (event.blocked || from.site == 0 || names_.sites()[from.site].is_implicit) {
            return false;
        }
        if (is_private_lock(event)) {
            return begins_transfer(event);
        }
        if (is_cancellation(names_, event) || is_premise(event)) {
            return true;
        }
        if (event.operation.kind == EventKind::commit) {
            return interplay_.delayed.contains(event.issue);
        }
        if (event.operation.kind == EventKind::free && event.operation.local) {
            return !from.is_in_library() && involved_.contains(names_.object_at(event.address));
        }
        if (from.is_in_library() &&
            weight_of(event, from.callee) < heaviest_of_callee_.at(from.callee)) {
            return false;
        }
        if (!is_access(event)) {
            return is_landmark(event) ||
                   (event.operation.kind == EventKind::fence && !from.is_in_library() &&
                    event.operation.order != runtime::MemoryOrder::relaxed);
        }
        const ObjectRecord* object = names_.object_at(event.address);
        if (from.is_in_library() && !is_users(object)) {
            return false;
        }
        return object == nullptr || (is_shared(*object) && !reads_a_name(words_, event));
    }

    bool is_users(const ObjectRecord* object) const {
        return object != nullptr &&
               (object->kind == ObjectKind::heap || names_.sites().is_users(object->made.front()));
    }

    bool is_shared(const ObjectRecord& object) const {
        return object.kind == ObjectKind::global || object.kind == ObjectKind::heap ||
               (object.kind != ObjectKind::constant && involved_.contains(&object));
    }

    /// By address: who last moved the pointer there, and its value.
    using KnownPointers = std::map<runtime::Address, std::pair<runtime::ThreadId, runtime::Bits>>;

    /// Whether a plain load only fetches a pointer again, as each `q->tail->` of a line does.
    bool is_known(const EventRecord& event, KnownPointers& known) const {
        if (!moves_pointer(names_, event)) {
            return false;
        }
        const std::pair seen(words_.memory.is_fixed(event.address) ? 0 : event.thread,
                             event.wrote ? event.written : event.read);
        return std::exchange(known[event.address], seen) == seen && seen.second != 0 &&
               !event.wrote && !is_atomic(event.operation.order);
    }

    /// Of two accesses in one call. A container says more than the blocks behind it.
    bool says_more(const EventRecord& next, const EventRecord& last) const {
        const auto rank = [&](const EventRecord& event) {
            const ObjectRecord* object = names_.object_at(event.address);
            return std::pair(event.wrote, object != nullptr && object->kind != ObjectKind::heap);
        };
        return callee(next).starts_with("std::") ? rank(next) > rank(last) : !last.wrote;
    }

    /// As in a spin loop.
    bool repeats(const EventRecord& last, const EventRecord& next) const {
        return last.thread == next.thread && last.site == next.site && is_access(next) &&
               last.address == next.address && last.read == next.read && !last.wrote &&
               !next.wrote &&
               names_.nearest_calls(last.context, last.site) ==
                   names_.nearest_calls(next.context, next.site);
    }

    bool continues(const EventRecord& last, const EventRecord& next) const {
        if (last.thread != next.thread || !is_access(last) || !is_access(next) ||
            is_cancellation(names_, last) || is_cancellation(names_, next) || is_premise(last) ||
            is_premise(next)) {
            return false;
        }
        if (callee(last).starts_with("std::")) {
            const SourceMap& sites = names_.sites();
            return callee(last) == callee(next) &&
                   sites[origin(last).site].line == sites[origin(next).site].line;
        }
        const runtime::TraceContext call = origin(last).call;
        return call != 0 ? call == origin(next).call
                         : last.site == next.site && last.context == next.context &&
                               last.ordinal != next.ordinal;
    }

    const Vocabulary& words_;
    const TraceNames& names_;
    const Interplay& interplay_;
    const NeededOrders& needed_;
    std::span<const EventRecord> events_;
    std::set<TraceEvent> marked_;
    std::set<TraceEvent> missed_;
    /// Objects that the violation concerns, or that a thread besides their owner touched.
    std::unordered_set<const ObjectRecord*> involved_;
    std::unordered_map<std::string_view, Weight> heaviest_of_callee_;
};

/// The run's premises, the last steps of each thread that has a part in the ending, the stores that
/// those read, and the last change to what a thread waits for.
std::set<TraceEvent> causes_of_ending(const runtime::Trace& trace, const Interplay& interplay,
                                      const std::vector<Entry>& entries) {
    std::set<TraceEvent> causes;
    for (const Entry& entry : entries) {
        if (is_premise(trace.events[entry.event]) && causes.size() < most_premises) {
            causes.insert(entry.event);
        }
    }
    for (const runtime::Remark& remark :
         trace.remarks.first(std::min(trace.remarks.size(), most_explained))) {
        causes.insert(remark.event);
        std::size_t wanted = remark.role == runtime::Role::holds ? 0 : kept_before_mark;
        bool wants_change =
            remark.role == runtime::Role::waits && remark.event < trace.events.size();
        for (const Entry& entry : std::views::reverse(entries)) {
            const EventRecord& event = trace.events[entry.event];
            if (entry.event > remark.event) {
                continue;
            }
            if (event.thread == remark.thread && wanted > 0) {
                --wanted;
                causes.insert(entry.event);
                if (const auto source = interplay.sources.find(entry.event);
                    source != interplay.sources.end()) {
                    causes.insert(source->second);
                }
            } else if (wants_change && event.thread != remark.thread && is_access(event) &&
                       subject_of(event) == subject_of(trace.events[remark.event])) {
                wants_change = false;
                causes.insert(entry.event);
            }
        }
    }
    return causes;
}

std::vector<bool> entries_to_keep(const std::vector<Entry>& entries,
                                  const std::set<TraceEvent>& causes, bool full) {
    std::vector<bool> kept(entries.size(),
                           full || entries.size() < kept_at_start + kept_at_end + least_omitted);
    std::size_t reordered = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (entries[i].reordered && ++reordered <= most_reordered) {
            kept[i] = true;
        }
        if (i < kept_at_start || i + kept_at_end >= entries.size() ||
            causes.contains(entries[i].event)) {
            kept[i] = true;
        }
        for (std::size_t back = 0; entries[i].marked && back <= std::min(i, kept_before_mark);
             ++back) {
            kept[i - back] = true;
        }
    }
    // The line that stands for one step would take its room.
    for (std::size_t i = 1; i + 1 < entries.size(); ++i) {
        kept[i] = kept[i] || (kept[i - 1] && kept[i + 1]);
    }
    return kept;
}

Step step_of_entry(const Vocabulary& words, const NeededOrders& needed, const Entry& entry) {
    const runtime::Trace& trace = words.names.trace();
    const EventRecord& event = trace.events[entry.event];
    if (is_end_of_call(event)) {
        return {.thread = event.thread,
                .location = {},
                .text = call_step_text(trace, entry.event),
                .event = entry.event};
    }
    const bool failed = std::ranges::any_of(trace.remarks, [&](const runtime::Remark& remark) {
        return remark.role == runtime::Role::culprit && remark.event == entry.event;
    });
    const StackedNote note =
        words.wrappers.note(event, entry.several || failed ? describe_action(words, event)
                                                           : describe_with_values(words, event));
    const bool has_order = words.names.sites().is_users(event.site) &&
                           words.names.sites()[event.site].inlined_call.empty() &&
                           (is_access(event) || event.operation.kind == EventKind::fence);
    const auto stronger = needed.find(entry.event);
    return {.thread = event.thread,
            .location = note.location,
            .text = note.text,
            .marked = entry.marked,
            .event = entry.event,
            .caller = note.caller(),
            .order = std::string(has_order ? name_of(order_taken(event)) : ""),
            .needed_order = std::string(stronger != needed.end() ? name_of(stronger->second) : "")};
}

/// Ties the newest step, which shows event `index`, to earlier ones.
void connect(const Vocabulary& words, const Interplay& interplay, TraceEvent index,
             const std::map<TraceEvent, std::size_t>& step_of, std::vector<Step>& steps) {
    const TraceNames& names = words.names;
    const EventRecord& event = names.trace().events[index];
    if (keeps_books(event)) {
        return;
    }
    Step& step = steps.back();
    if (event.lag != 0) {
        const StackedNote missed = words.wrappers.note(names.trace().events[event.missed], "");
        step.remark = fmt::format("{} the store at {}", event.wrote ? "goes before" : "old: misses",
                                  missed.shown().file == step.shown().file
                                      ? fmt::format("line {}", missed.shown().line)
                                      : missed.shown().short_text());
        if (step_of.contains(event.missed)) {
            step.missed = step_of.at(event.missed);
        }
    } else if (interplay.delayed.contains(index)) {
        step.buffered = true;
        step.remark = "stays in the store buffer";
    } else if (const auto store = interplay.overtaken.find(index);
               store != interplay.overtaken.end()) {
        step.remark =
            "overtakes the store to " + target_of(words, names.trace().events[store->second]);
    } else if (event.operation.kind == EventKind::commit && step_of.contains(event.issue)) {
        steps[step_of.at(event.issue)].commit = steps.size() - 1;
    }
    if (const auto source = interplay.sources.find(index);
        source != interplay.sources.end() && step_of.contains(source->second)) {
        const std::size_t store = step_of.at(source->second);
        step.source = steps[store].commit.value_or(store);
    }
}

}  // namespace

std::vector<Step> steps_of(const Vocabulary& words, const Interplay& interplay,
                           const NeededOrders& needed, bool full) {
    const TraceNames& names = words.names;
    const std::vector<Entry> entries = Selection(words, interplay, needed).entries();
    const std::vector<bool> kept =
        entries_to_keep(entries, causes_of_ending(names.trace(), interplay, entries), full);
    std::vector<Step> steps;
    std::map<TraceEvent, std::size_t> step_of;
    std::uint64_t omitted = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const EventRecord& event = names.trace().events[entries[i].event];
        const bool ends_a_wait =
            event.operation.kind == EventKind::commit && step_of.contains(event.issue);
        if (!kept[i] && !ends_a_wait) {
            ++omitted;
            continue;
        }
        step_of.emplace(entries[i].event, steps.size());
        steps.push_back(step_of_entry(words, needed, entries[i]));
        steps.back().omitted_before = std::exchange(omitted, 0);
        connect(words, interplay, entries[i].event, step_of, steps);
    }
    return steps;
}

std::vector<ThreadNote> inputs_of(const Vocabulary& words) {
    std::vector<ThreadNote> inputs;
    for (const EventRecord& event : words.names.trace().events) {
        if (event.operation.kind == EventKind::input) {
            inputs.push_back({event.thread, words.wrappers.note(event, value_of_input(event))});
        }
    }
    return inputs;
}

std::vector<LaggingAccess> lags_of(const Vocabulary& words) {
    const std::span<const EventRecord> events = words.names.trace().events;
    const auto note = [&](const EventRecord& event) {
        const StackedNote place = words.wrappers.note(event, describe_with_values(words, event));
        return ThreadNote{event.thread,
                          place.wrapped != 0 ? place : StackedNote{place.location, place.text}};
    };
    std::vector<LaggingAccess> lags;
    std::set<std::tuple<runtime::ThreadId, std::string, std::string, std::string>> seen;
    for (const EventRecord& event : events) {
        if (event.lag == 0 || keeps_books(event)) {
            continue;
        }
        LaggingAccess lag{note(event), event.wrote, std::nullopt, note(events[event.missed])};
        if (event.source != runtime::no_event) {
            lag.source = note(events[event.source]);
        }
        if (seen.emplace(event.thread, lag.access.note.shown().text(), target_of(words, event),
                         lag.missed.note.shown().text())
                .second) {
            lags.push_back(std::move(lag));
        }
    }
    return lags;
}

std::vector<Overtaking> overtakings_of(const Vocabulary& words, const Interplay& interplay) {
    const TraceNames& names = words.names;
    const auto note = [&](TraceEvent index) {
        const EventRecord& event = names.trace().events[index];
        const StackedNote place = words.wrappers.note(event, target_of(words, event));
        return place.wrapped != 0 ? place : StackedNote{place.location, place.text};
    };
    std::vector<Overtaking> overtakings;
    std::set<TraceEvent> stores;
    std::set<std::tuple<runtime::ThreadId, std::string, std::string>> lines;
    for (const auto& [load, store] : interplay.overtaken) {
        Overtaking found{names.trace().events[load].thread, note(store), note(load)};
        const auto events = names.trace().events;
        if (!keeps_books(events[load]) && !keeps_books(events[store]) &&
            stores.insert(store).second &&
            lines.emplace(found.thread, found.store.shown().text(), found.load.shown().text())
                .second) {
            overtakings.push_back(std::move(found));
        }
    }
    return overtakings;
}

}  // namespace plait::drivers
