#include "drivers/findings/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "drivers/findings/steps.hpp"
#include "drivers/findings/trace_names.hpp"
#include "drivers/system/text.hpp"
#include "runtime/hooks.h"

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::EventRecord;
using runtime::ObjectKind;
using runtime::Remark;
using runtime::Role;
using runtime::ViolationKind;

struct KindText {
    ViolationKind kind;
    std::string_view name;
    /// For a run that gives no message of its own.
    std::string_view message;
};

constexpr auto kind_texts = std::to_array<KindText>({
    {ViolationKind::assertion, "assertion", "an assertion fails"},
    {ViolationKind::data_race, "data-race", "nothing orders two conflicting accesses"},
    {ViolationKind::deadlock, "deadlock", "every unfinished thread is blocked for good"},
    {ViolationKind::livelock, "livelock", "a thread spins for good"},
    {ViolationKind::use_after_free, "use-after-free", "an object is used after its end"},
    {ViolationKind::double_free, "double-free", "a heap block is freed twice"},
    {ViolationKind::invalid_access, "invalid-access", "an access is outside every object"},
    {ViolationKind::uninitialized_read, "uninitialized-read", "a value is read before it is set"},
    {ViolationKind::lock_misuse, "lock-misuse", "a lock is misused"},
    {ViolationKind::barrier_misuse, "barrier-misuse", "a barrier is misused"},
    {ViolationKind::crash, "crash", "the program crashes"},
});

const KindText& text_of(ViolationKind kind) {
    return kind_texts.at(static_cast<std::size_t>(kind));
}

const Remark* culprit_of(const runtime::Trace& trace) {
    const auto found = std::ranges::find(trace.remarks, Role::culprit, &Remark::role);
    return found == trace.remarks.end() ? nullptr : &*found;
}

/// A load of undefined bits fails after it was recorded, so it is the trace's last event.
std::vector<Remark> remarks_with_failed_load(const runtime::Trace& trace) {
    std::vector<Remark> remarks(trace.remarks.begin(), trace.remarks.end());
    if (trace.outcome.violation == ViolationKind::uninitialized_read && !trace.events.empty()) {
        const EventRecord& last = trace.events.back();
        for (Remark& remark : remarks) {
            if (remark.thread == last.thread && remark.site == last.site) {
                remark.event = trace.events.size() - 1;
            }
        }
    }
    return remarks;
}

/// Turns the runtime's remarks on how a run ended into sentences.
class Narrator {
public:
    explicit Narrator(const TraceNames& names) : names_(names), trace_(names.trace()) {}

    Note ending() const {
        const Remark* culprit = culprit_of(trace_);
        if (culprit == nullptr) {
            return {{}, std::string(trace_.outcome.message())};
        }
        const frontend::Site& site = names_.sites()[culprit->site];
        const bool site_explains =
            site.kind == frontend::SiteKind::failure || site.kind == frontend::SiteKind::refusal;
        return {location(*culprit),
                site_explains ? site.text : std::string(trace_.outcome.message())};
    }

    std::vector<Note> notes() const {
        std::multimap<int, Remark> ranked;
        for (const Remark& remark : trace_.remarks) {
            if (is_news(remark)) {
                ranked.emplace(rank(remark), remark);
            }
        }
        std::vector<Note> result;
        for (const auto& [order, remark] : ranked) {
            result.push_back({location(remark),
                              fmt::format("{} {}", names_.thread(remark.thread), part(remark))});
            if (remark.role == Role::culprit) {
                add_callers(remark, result);
            }
        }
        if (const Remark* culprit = culprit_of(trace_); culprit != nullptr && is_memory_error()) {
            add_object(culprit->address, result);
        }
        return result;
    }

    std::vector<Note> passed() const {
        std::vector<Note> result;
        std::set<std::pair<ViolationKind, std::string>> seen;
        for (const runtime::PassedViolation& violation : trace_.passed) {
            const Location place = location(violation.culprit);
            if (seen.emplace(violation.kind, place.text()).second) {
                result.push_back({place, std::string(name_of(violation.kind))});
            }
        }
        return result;
    }

    /// A failure that is no event of the trace, or where the threads are stuck.
    std::vector<Step> last_steps() const {
        std::vector<Step> steps;
        for (const Remark& remark : trace_.remarks) {
            const bool stuck = remark.role == Role::waits || remark.role == Role::spins;
            if (remark.role == Role::culprit && event_of(remark) == nullptr) {
                steps.push_back({remark.thread, location(remark), action(remark), true});
            } else if (stuck && steps.size() < most_stuck) {
                steps.push_back({remark.thread, location(remark),
                                 remark.role == Role::spins ? "spins for good" : awaiting(remark),
                                 !joins(remark)});
                if (const Remark* holder = holder_for(remark);
                    holder != nullptr && holder->thread != remark.thread) {
                    steps.back().held_since = holder->event;
                }
            }
        }
        return steps;
    }

private:
    static constexpr std::size_t most_callers = 4;
    static constexpr std::size_t most_stuck = 8;

    bool is(ViolationKind kind) const { return trace_.outcome.violation == kind; }

    bool is_memory_error() const {
        return is(ViolationKind::use_after_free) || is(ViolationKind::double_free) ||
               is(ViolationKind::invalid_access) || is(ViolationKind::uninitialized_read);
    }

    const EventRecord* event_of(const Remark& remark) const {
        return remark.event < trace_.events.size() ? &trace_.events[remark.event] : nullptr;
    }

    Location location(const Remark& remark) const {
        return names_.sites().location(names_.origin(remark.context, remark.site).site);
    }

    bool is_news(const Remark& remark) const {
        return remark.role != Role::holds || is(ViolationKind::deadlock) ||
               is(ViolationKind::livelock) || is(ViolationKind::lock_misuse);
    }

    bool joins(const Remark& remark) const {
        const EventRecord* event = event_of(remark);
        return remark.role == Role::waits && event != nullptr &&
               event->operation.kind == EventKind::join;
    }

    /// Who holds the mutex that a thread waits for, or null.
    const Remark* holder_for(const Remark& waiter) const {
        const auto found = std::ranges::find_if(trace_.remarks, [&](const Remark& remark) {
            return remark.role == Role::holds && remark.address == waiter.address;
        });
        return found == trace_.remarks.end() ? nullptr : &*found;
    }

    /// A thread that only waits for another to end is the last to blame.
    int rank(const Remark& remark) const {
        switch (remark.role) {
            case Role::culprit: return 0;
            case Role::rival: return 1;
            case Role::spins: return 2;
            case Role::waits: return joins(remark) ? 5 : 3;
            case Role::holds: break;
        }
        return 4;
    }

    std::string part(const Remark& remark) const {
        switch (remark.role) {
            case Role::culprit:
            case Role::rival: break;
            case Role::waits: return waiting(remark);
            case Role::spins: return "spins in this loop, and nothing can end it";
            case Role::holds:
                return fmt::format("locked {} here, and still holds it",
                                   names_.memory(remark.address));
        }
        return is(ViolationKind::data_race)
                   ? fmt::format("{}, holding {}", action(remark), locks_held(remark))
                   : action(remark);
    }

    std::string action(const Remark& remark) const {
        if (const EventRecord* event = event_of(remark)) {
            return describe_action(names_, *event);
        }
        const frontend::Site& site =
            names_.sites()[names_.origin(remark.context, remark.site).site];
        if (site.kind == frontend::SiteKind::access && !site.text.empty()) {
            return "accesses " + site.text;
        }
        return site.kind == frontend::SiteKind::call && !site.text.empty() ? "calls " + site.text
                                                                           : "fails here";
    }

    /// The short form of `waiting`, for a trace.
    std::string awaiting(const Remark& remark) const {
        const EventRecord* event = event_of(remark);
        if (joins(remark)) {
            return "waits for " + names_.thread(event->address);
        }
        return event != nullptr && event->operation.kind == EventKind::lock
                   ? "waits for " + names_.memory(event->address)
                   : waiting(remark);
    }

    std::string waiting(const Remark& remark) const {
        const EventRecord* event = event_of(remark);
        const std::string& callee =
            names_.sites()[names_.origin(remark.context, remark.site).site].text;
        std::string waits = callee.empty() ? "waits" : "waits in " + callee;
        if (event == nullptr) {
            return waits;
        }
        if (event->operation.kind == EventKind::join) {
            return fmt::format("{} for {} to end", waits, names_.thread(event->address));
        }
        if (event->operation.kind != EventKind::lock) {
            return names_.object_at(event->address) == nullptr
                       ? waits
                       : fmt::format("{} on {}", waits, names_.cell(event->address));
        }
        std::string text = fmt::format("{} for {}", waits, names_.memory(event->address));
        if (const Remark* holder = holder_for(remark)) {
            text += holder->thread == remark.thread
                        ? ", which it holds itself"
                        : fmt::format(", which {} holds", names_.thread(holder->thread));
        }
        return text;
    }

    /// A lock, and how it is held if that can differ.
    using Hold = std::pair<runtime::Address, std::string_view>;

    /// A rwlock is a cell, which only the call that updates it tells from others.
    void note_cell_update(const EventRecord& event, std::vector<Hold>& held) const {
        const std::string& callee =
            names_.sites()[names_.origin(event.context, event.site).site].text;
        if (!callee.starts_with("pthread_rwlock_")) {
            return;
        }
        if (callee.ends_with("unlock")) {
            if (const auto hold = std::ranges::find(held, event.address, &Hold::first);
                hold != held.end()) {
                held.erase(hold);
            }
        } else if (callee.ends_with("lock")) {
            held.emplace_back(event.address,
                              callee.ends_with("rdlock") ? " for reading" : " for writing");
        }
    }

    std::string locks_held(const Remark& remark) const {
        std::vector<Hold> held;
        for (std::size_t index = 0; index < trace_.events.size() && index < remark.event; ++index) {
            const EventRecord& event = trace_.events[index];
            const EventKind kind = event.operation.kind;
            if (event.thread != remark.thread || event.blocked) {
                continue;
            }
            if (kind == EventKind::unlock) {
                std::erase(held, Hold{event.address, ""});
            } else if (kind == EventKind::lock ||
                       (kind == EventKind::try_lock && event.read != 0)) {
                held.emplace_back(event.address, "");
            } else if (event.operation.hidden && event.wrote &&
                       event.operation.order != runtime::MemoryOrder::relaxed) {
                note_cell_update(event, held);
            }
        }
        std::vector<std::string> names(held.size());
        std::ranges::transform(held, names.begin(), [&](const Hold& hold) {
            return names_.memory(hold.first).append(hold.second);
        });
        return names.empty() ? "no mutex" : fmt::to_string(fmt::join(names, " and "));
    }

    void add_callers(const Remark& remark, std::vector<Note>& notes) const {
        std::vector<runtime::SiteId> chain = names_.chain(remark.context, remark.site);
        std::erase_if(chain, [&](runtime::SiteId site) { return !names_.sites().is_users(site); });
        for (std::size_t i = 1; i < std::min(chain.size(), most_callers + 1); ++i) {
            notes.push_back(
                {names_.sites().location(chain[i]),
                 fmt::format("from this call of {}", names_.sites()[chain[i - 1]].function)});
        }
    }

    void add_object(runtime::Address address, std::vector<Note>& notes) const {
        const runtime::ObjectRecord* object = names_.object_near(address);
        if (object == nullptr) {
            return;
        }
        const bool heap = object->kind == ObjectKind::heap;
        const std::string name = heap ? "the heap block" : names_.object(object->address);
        std::string made = fmt::format("{} ({}) is {} here", name, counted(object->size, "byte"),
                                       heap ? "allocated" : "declared");
        if (address != object->address) {
            made += fmt::format("; the access is at byte {}",
                                static_cast<std::int64_t>(address - object->address));
        }
        if (const Location ended = names_.location(object->ended); ended.known()) {
            notes.push_back({ended, name + (heap ? " is freed here" : " goes out of scope here")});
        } else if (!heap && is(ViolationKind::use_after_free)) {
            made += "; it ended with " + names_.thread(object->owner);
        }
        notes.push_back({names_.location(object->made), made});
    }

    const TraceNames& names_;
    const runtime::Trace& trace_;
};

}  // namespace

std::string Location::text() const {
    return known() ? fmt::format("{}:{}", file, line) : "";
}

std::string Location::short_text() const {
    return text().substr(file.rfind('/') + 1);
}

std::string Step::sentence() const {
    return remark.empty() ? text : fmt::format("{} ({})", text, remark);
}

Finding make_finding(const runtime::Trace& trace, const frontend::SiteTable& sites, bool full,
                     runtime::MemoryModel model) {
    const std::vector<Remark> remarks = remarks_with_failed_load(trace);
    runtime::Trace linked = trace;
    linked.remarks = remarks;
    const TraceNames names(linked, sites);
    const Narrator narrator(names);
    Finding finding;
    finding.kind = trace.outcome.violation;
    finding.message = narrator.ending().text;
    if (finding.message.empty()) {
        finding.message = meaning_of(finding.kind);
    }
    finding.notes = narrator.notes();
    finding.passed = narrator.passed();
    finding.threads = names.threads();
    const Interplay interplay = interplay_of(linked, model);
    finding.steps = steps_of(names, interplay, full);
    finding.overtakings = overtakings_of(names, interplay);
    std::ranges::move(narrator.last_steps(), std::back_inserter(finding.steps));
    return finding;
}

std::string signature_of(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    const TraceNames names(trace, sites);
    std::set<std::string> places;
    for (const Remark& remark : trace.remarks) {
        if (remark.role != Role::holds) {
            places.insert(
                names.sites().location(names.origin(remark.context, remark.site).site).text());
        }
    }
    return fmt::format("{} at {}", name_of(trace.outcome.violation), fmt::join(places, " and "));
}

Note explain_ending(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    return Narrator(TraceNames(trace, sites)).ending();
}

std::string_view name_of(ViolationKind kind) {
    return text_of(kind).name;
}

std::string_view meaning_of(ViolationKind kind) {
    return text_of(kind).message;
}

std::optional<ViolationKind> violation_kind_named(std::string_view name) {
    const auto* found = std::ranges::find(kind_texts, name, &KindText::name);
    return found == kind_texts.end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace plait::drivers
