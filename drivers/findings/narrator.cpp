#include "drivers/findings/narrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "drivers/findings/steps.hpp"
#include "drivers/findings/violation_kinds.hpp"
#include "drivers/system/text.hpp"

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::EventRecord;
using runtime::ObjectKind;
using runtime::Remark;
using runtime::Role;
using runtime::ViolationKind;

const Remark* culprit_of(const runtime::Trace& trace) {
    const auto found = std::ranges::find(trace.remarks, Role::culprit, &Remark::role);
    return found == trace.remarks.end() ? nullptr : &*found;
}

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
                              fmt::format("{} {}{}", names_.thread(remark.thread), part(remark),
                                          is_outside_users_code(remark) ? afterwards : "")});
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
            const Location where = location(violation.culprit);
            if (seen.emplace(violation.kind, where.text()).second) {
                result.push_back({where, std::string(name_of(violation.kind))});
            }
        }
        return result;
    }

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
    static constexpr std::string_view afterwards =
        ", after this line and in code that the library runs by itself";

    bool is(ViolationKind kind) const { return trace_.outcome.violation == kind; }

    bool is_memory_error() const {
        return is(ViolationKind::use_after_free) || is(ViolationKind::double_free) ||
               is(ViolationKind::invalid_access) || is(ViolationKind::uninitialized_read);
    }

    const EventRecord* event_of(const Remark& remark) const {
        return remark.event < trace_.events.size() ? &trace_.events[remark.event] : nullptr;
    }

    /// The library may be at work with no call of the user's around it, as when `free` is a key's
    /// destructor or a thread's function.
    bool is_outside_users_code(const Remark& remark) const {
        return names_.origin(remark.context, remark.site).site == 0;
    }

    Location location(const Remark& remark) const {
        return names_.sites().location(is_outside_users_code(remark)
                                           ? names_.last_users_site(remark.thread, remark.event)
                                           : names_.origin(remark.context, remark.site).site);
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
               : is_outside_users_code(remark)                             ? "fails"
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

Note narrate_ending(const TraceNames& names) {
    return Narrator(names).ending();
}

std::vector<Note> narrate_remarks(const TraceNames& names) {
    return Narrator(names).notes();
}

std::vector<Note> narrate_passed_violations(const TraceNames& names) {
    return Narrator(names).passed();
}

std::vector<Step> narrate_last_steps(const TraceNames& names) {
    return Narrator(names).last_steps();
}

}  // namespace plait::drivers
