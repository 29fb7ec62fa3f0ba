#include "drivers/findings/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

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
constexpr std::size_t least_omitted = 4;

bool is_access(const EventRecord& event) {
    const EventKind kind = event.operation.kind;
    return kind == EventKind::load || kind == EventKind::store || kind == EventKind::update;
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

Weight weight_of(const EventRecord& event) {
    return is_landmark(event)       ? landmark_weight
           : event.operation.hidden ? synchronisation_weight
                                    : memory_weight;
}

/// Holds even if no call of the function got as far as synchronising.
Weight least_weight(std::string_view callee) {
    constexpr std::array families{"pthread_", "sem_", "mtx_", "cnd_", "thrd_"};
    const bool synchronises = std::ranges::any_of(
        families, [&](const char* family) { return callee.starts_with(family); });
    return synchronises ? synchronisation_weight : memory_weight;
}

/// Whether "locks m" says all that "locks m in pthread_mutex_lock" would.
bool goes_without_saying(const EventRecord& event, std::string_view callee) {
    switch (event.operation.kind) {
        case EventKind::create: return callee.ends_with("_create");
        case EventKind::join: return callee.ends_with("_join");
        case EventKind::lock: return callee.ends_with("_lock");
        case EventKind::unlock: return callee.ends_with("_unlock");
        case EventKind::free: return callee == "free";
        default: return false;
    }
}

/// A step of the report: one event, or several of one copy or library call.
struct Entry {
    TraceEvent event;
    bool marked;
    /// A store buffer made a difference here.
    bool reordered;
    bool several = false;
};

/// Decides which events a reader needs.
class Selection {
public:
    Selection(const TraceNames& names, const Interplay& interplay)
        : names_(names), interplay_(interplay), events_(names.trace().events) {
        for (const runtime::Remark& remark : names.trace().remarks) {
            if (remark.role == runtime::Role::culprit || remark.role == runtime::Role::rival) {
                marked_.insert(remark.event);
            }
            involved_.insert(names.object_at(remark.address));
        }
        for (const EventRecord& event : events_) {
            if (origin(event).call != 0) {
                Weight& heaviest = heaviest_of_callee_[callee(event)];
                heaviest = std::max({heaviest, weight_of(event), least_weight(callee(event))});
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
        for (TraceEvent index = 0; index < events_.size(); ++index) {
            const bool marked = marked_.contains(index);
            const bool reordered =
                interplay_.delayed.contains(index) || interplay_.overtaken.contains(index);
            if (!marked && !reordered && !matters(events_[index])) {
                continue;
            }
            if (result.empty() || !continues(events_[result.back().event], events_[index])) {
                result.push_back({index, marked, reordered});
                continue;
            }
            Entry& last = result.back();
            if (marked ||
                (!last.marked && !last.reordered && (reordered || !events_[last.event].wrote))) {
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

    std::string_view callee(const EventRecord& event) const {
        return names_.sites()[origin(event).site].text;
    }

    bool matters(const EventRecord& event) const {
        const Origin from = origin(event);
        if (event.blocked || from.site == 0) {
            return false;
        }
        if (event.operation.kind == EventKind::commit) {
            return interplay_.delayed.contains(event.issue);
        }
        if (event.operation.kind == EventKind::free && event.operation.local) {
            return from.call == 0 && involved_.contains(names_.object_at(event.address));
        }
        if (!is_access(event)) {
            return is_landmark(event) ||
                   (event.operation.kind == EventKind::fence && from.call == 0);
        }
        const ObjectRecord* object = names_.object_at(event.address);
        if (from.call != 0 &&
            (weight_of(event) < heaviest_of_callee_.at(callee(event)) || !is_users(object))) {
            return false;
        }
        return object == nullptr || is_shared(*object);
    }

    bool is_users(const ObjectRecord* object) const {
        return object != nullptr &&
               (object->kind == ObjectKind::heap || names_.sites().is_users(object->made.front()));
    }

    bool is_shared(const ObjectRecord& object) const {
        return object.kind == ObjectKind::global || object.kind == ObjectKind::heap ||
               (object.kind != ObjectKind::constant && involved_.contains(&object));
    }

    bool continues(const EventRecord& last, const EventRecord& next) const {
        if (last.thread != next.thread || !is_access(last) || !is_access(next)) {
            return false;
        }
        const runtime::TraceContext call = origin(last).call;
        return call != 0 ? call == origin(next).call
                         : last.site == next.site && last.context == next.context &&
                               last.ordinal != next.ordinal;
    }

    const TraceNames& names_;
    const Interplay& interplay_;
    std::span<const EventRecord> events_;
    std::set<TraceEvent> marked_;
    /// Objects that the violation concerns, or that a thread besides their owner touched.
    std::unordered_set<const ObjectRecord*> involved_;
    std::unordered_map<std::string_view, Weight> heaviest_of_callee_;
};

std::vector<bool> entries_to_keep(const std::vector<Entry>& entries, bool full) {
    std::vector<bool> kept(entries.size(),
                           full || entries.size() < kept_at_start + kept_at_end + least_omitted);
    std::size_t reordered = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (entries[i].reordered && ++reordered <= most_reordered) {
            kept[i] = true;
        }
        if (i < kept_at_start || i + kept_at_end >= entries.size()) {
            kept[i] = true;
        }
        for (std::size_t back = 0; entries[i].marked && back <= std::min(i, kept_before_mark);
             ++back) {
            kept[i - back] = true;
        }
    }
    return kept;
}

/// The bits that a load uses: some of them for a bit-field, and none for a copy.
runtime::Bits used_bits(const runtime::Trace& trace, const EventRecord& event) {
    const auto& operation = event.operation;
    return operation.kind == EventKind::load && operation.required != 0
               ? trace.terms[operation.required].constant
               : runtime::low_bits(8 * operation.size);
}

/// The memory as the user wrote it, or else by its object.
std::string target_of(const TraceNames& names, const EventRecord& event) {
    const frontend::Site& site = names.sites()[event.site];
    // The site of a copy spells its target, not its source.
    const bool copied =
        event.operation.kind == EventKind::load && used_bits(names.trace(), event) == 0;
    const bool written = !copied && names.sites().is_users(event.site) &&
                         site.kind == frontend::SiteKind::access && !site.text.empty();
    if (written) {
        return site.text;
    }
    return event.operation.hidden ? names.cell(event.address) : names.memory(event.address);
}

std::string page_action(const TraceNames& names, const EventRecord& event) {
    constexpr std::array verbs{"unmaps", "forbids access to", "allows only reads of",
                               "allows writes to", "discards"};
    const std::uint32_t count = event.operation.page_count;
    return fmt::format("{} {} {} at {}",
                       verbs.at(static_cast<std::size_t>(event.operation.page_change)), count,
                       count == 1 ? "page" : "pages", names.memory(event.address));
}

std::string bare_action(const TraceNames& names, const EventRecord& event) {
    const std::string target = target_of(names, event);
    switch (event.operation.kind) {
        case EventKind::create: return "starts " + names.thread(event.address);
        case EventKind::join: return "joins " + names.thread(event.address);
        case EventKind::load: return "reads " + target;
        case EventKind::store: return "writes " + target;
        case EventKind::update: return "updates " + target;
        case EventKind::commit: return "commits its store to " + target;
        case EventKind::fence: return "passes a fence";
        case EventKind::free:
            return (event.operation.local ? "leaves the scope of " : "frees ") +
                   names.object(event.address);
        case EventKind::pages: return page_action(names, event);
        case EventKind::allocate: return "allocates " + names.object(event.address);
        case EventKind::lock: return "locks " + target;
        case EventKind::try_lock: return (event.read != 0 ? "locks " : "fails to lock ") + target;
        case EventKind::unlock: return "unlocks " + target;
        case EventKind::barrier_arrive: return "arrives at " + target;
        case EventKind::barrier_leave: return "passes " + target;
        default: return "gets here";
    }
}

std::string with_values(const TraceNames& names, const EventRecord& event) {
    const frontend::Site& site = names.sites()[event.site];
    const auto value = [&](runtime::Bits bits) {
        return names.value(bits, event.operation.size, site.format);
    };
    const std::string target = target_of(names, event);
    if (event.operation.kind == EventKind::load) {
        return fmt::format("reads {}: {}", target, value(event.read));
    }
    if (event.operation.kind == EventKind::store) {
        return fmt::format("writes {} = {}", target, value(event.written));
    }
    return event.wrote ? fmt::format("updates {}: {} -> {}", target, value(event.read),
                                     value(event.written))
                       : fmt::format("fails to update {}: it is {}", target, value(event.read));
}

/// Whether the event's bits are the value of the lvalue at its site.
bool has_values(const TraceNames& names, const Entry& entry) {
    const runtime::Trace& trace = names.trace();
    const EventRecord& event = trace.events[entry.event];
    const bool failed = std::ranges::any_of(trace.remarks, [&](const runtime::Remark& remark) {
        return remark.role == runtime::Role::culprit && remark.event == entry.event;
    });
    return is_access(event) && names.sites().is_users(event.site) && !entry.several && !failed &&
           event.written_undefined == 0 && event.ordinal == 0 &&
           used_bits(trace, event) == runtime::low_bits(8 * event.operation.size);
}

Location location_of(const TraceNames& names, const EventRecord& event) {
    return names.sites().location(names.origin(event.context, event.site).site);
}

/// Ties the newest step, which shows event `index`, to earlier ones.
void connect(const TraceNames& names, const Interplay& interplay, TraceEvent index,
             const std::map<TraceEvent, std::size_t>& step_of, std::vector<Step>& steps) {
    const EventRecord& event = names.trace().events[index];
    Step& step = steps.back();
    if (interplay.delayed.contains(index)) {
        step.buffered = true;
        step.remark = "stays in the store buffer";
    } else if (const auto store = interplay.overtaken.find(index);
               store != interplay.overtaken.end()) {
        step.remark =
            "overtakes the store to " + target_of(names, names.trace().events[store->second]);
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

std::string describe_action(const TraceNames& names, const EventRecord& event) {
    // Tracing opens with a lock event for each mutex that the set-up left locked.
    if (event.operation.kind == EventKind::lock && event.site == names.trace().events[0].site &&
        names.trace().events[0].operation.kind == EventKind::start) {
        return "already holds " + names.memory(event.address);
    }
    const Origin origin = names.origin(event.context, event.site);
    const std::string& callee = names.sites()[origin.site].text;
    if (origin.call == 0 || callee.empty() || goes_without_saying(event, callee)) {
        return bare_action(names, event);
    }
    if (is_access(event) && event.operation.hidden) {
        return fmt::format("calls {} on {}", callee, names.cell(event.address));
    }
    return fmt::format("{} in {}", bare_action(names, event), callee);
}

std::vector<Step> steps_of(const TraceNames& names, const Interplay& interplay, bool full) {
    const std::vector<Entry> entries = Selection(names, interplay).entries();
    const std::vector<bool> kept = entries_to_keep(entries, full);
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
        steps.push_back({.thread = event.thread,
                         .location = location_of(names, event),
                         .text = has_values(names, entries[i]) ? with_values(names, event)
                                                               : describe_action(names, event),
                         .marked = entries[i].marked,
                         .omitted_before = std::exchange(omitted, 0),
                         .event = entries[i].event});
        connect(names, interplay, entries[i].event, step_of, steps);
    }
    return steps;
}

std::vector<Overtaking> overtakings_of(const TraceNames& names, const Interplay& interplay) {
    const auto note = [&](TraceEvent index) {
        const EventRecord& event = names.trace().events[index];
        return Note{location_of(names, event), target_of(names, event)};
    };
    std::vector<Overtaking> overtakings;
    std::set<TraceEvent> stores;
    std::set<std::tuple<runtime::ThreadId, std::string, std::string>> lines;
    for (const auto& [load, store] : interplay.overtaken) {
        Overtaking found{names.trace().events[load].thread, note(store), note(load)};
        if (stores.insert(store).second &&
            lines.emplace(found.thread, found.store.location.text(), found.load.location.text())
                .second) {
            overtakings.push_back(std::move(found));
        }
    }
    return overtakings;
}

}  // namespace plait::drivers
