#include "drivers/findings/narrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>

#include "drivers/findings/actions.hpp"
#include "drivers/findings/operand_routes.hpp"
#include "drivers/findings/violation_kinds.hpp"
#include "drivers/system/text.hpp"
#include "runtime/protocol/reserved_keys.hpp"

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

/// The library may be at work with no call of the user's around it, as when `free` is a key's
/// destructor or a thread's function.
bool is_outside_users_code(const TraceNames& names, const Remark& remark) {
    return names.origin(remark.context, remark.site).site == 0;
}

Location location_of_remark(const TraceNames& names, const Remark& remark) {
    return names.sites().location(is_outside_users_code(names, remark)
                                      ? names.last_users_site(remark.thread, remark.event)
                                      : names.origin(remark.context, remark.site).site);
}

/// Nothing else holds up an access to the program's memory.
bool awaits_section(const EventRecord& blocked) {
    return runtime::is_section_key(blocked.address) ||
           (is_access(blocked) && !blocked.operation.hidden);
}

class Narrator {
public:
    explicit Narrator(const Vocabulary& words)
        : words_(words), names_(words.names), memory_(words.memory), trace_(names_.trace()) {}

    std::vector<StackedNote> notes() const {
        std::multimap<int, Remark> ranked;
        for (const Remark& remark : trace_.remarks) {
            if (is_news(remark)) {
                ranked.emplace(rank(remark), remark);
            }
        }
        std::vector<StackedNote> result;
        for (const auto& [order, remark] : ranked) {
            result.push_back(
                note(remark, fmt::format("{} {}{}", names_.thread(remark.thread), part(remark),
                                         is_outside_users_code(names_, remark) ? afterwards : "")));
        }
        if (const Remark* culprit = culprit_of(trace_); culprit != nullptr && is_memory_error()) {
            add_object(culprit->address, result);
        }
        return result;
    }

    std::vector<PassedNote> passed() const {
        std::vector<PassedNote> result;
        std::set<std::pair<ViolationKind, std::set<std::string>>> seen;
        for (const runtime::PassedViolation& violation : trace_.passed) {
            const std::optional<Remark>& rival = violation.rival;
            const PassedNote passed{note(violation.culprit, std::string(name_of(violation.kind))),
                                    rival ? std::optional(note(*rival, "")) : std::nullopt};
            const std::set lines{passed.culprit.shown().text(),
                                 passed.rival.value_or(passed.culprit).shown().text()};
            if (seen.emplace(violation.kind, lines).second) {
                result.push_back(passed);
            }
        }
        return result;
    }

    std::vector<Step> last_steps() const {
        std::vector<Step> steps;
        for (const Remark& remark : trace_.remarks) {
            const bool stuck = remark.role == Role::waits || remark.role == Role::spins;
            if (remark.role == Role::culprit && event_of(remark) == nullptr) {
                steps.push_back(step(remark, action(remark), true));
            } else if (stuck && steps.size() < most_stuck) {
                steps.push_back(
                    step(remark, remark.role == Role::spins ? "spins for good" : awaiting(remark),
                         !joined(remark) && !awaits_calls(remark)));
                if (const Remark* holder = holder_for(remark);
                    holder != nullptr && holder->thread != remark.thread) {
                    steps.back().held_since = holder->event;
                }
            }
        }
        return steps;
    }

private:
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

    StackedNote note(const Remark& remark, std::string text) const {
        if (is_outside_users_code(names_, remark)) {
            return {location_of_remark(names_, remark), std::move(text)};
        }
        return words_.wrappers.note(names_.nearest_calls(remark.context, remark.site),
                                    event_of(remark), std::move(text));
    }

    Step step(const Remark& remark, std::string text, bool marked) const {
        const StackedNote where = note(remark, "");
        return {.thread = remark.thread,
                .location = where.location,
                .text = std::move(text),
                .marked = marked,
                .caller = where.caller()};
    }

    bool is_news(const Remark& remark) const {
        return remark.role != Role::holds || is(ViolationKind::deadlock) ||
               is(ViolationKind::livelock) || is(ViolationKind::lock_misuse);
    }

    /// The thread whose end another waits for.
    std::optional<std::uint64_t> joined(const Remark& remark) const {
        const EventRecord* event = event_of(remark);
        if (remark.role != Role::waits || event == nullptr) {
            return std::nullopt;
        }
        if (event->operation.kind == EventKind::join) {
            return event->address;
        }
        // A join that can be cancelled polls for the result. Its claim has the id in the upper
        // half.
        if (names_.sites()[event->site].function == "has_result") {
            for (const EventRecord& claim :
                 std::views::reverse(trace_.events.first(remark.event))) {
                if (claim.thread == remark.thread && claim.wrote &&
                    names_.sites()[claim.site].function == "was_claimed") {
                    return static_cast<std::uint64_t>(claim.written >> 64U);
                }
            }
        }
        return std::nullopt;
    }

    bool awaits_calls(const Remark& remark) const {
        const EventRecord* event = event_of(remark);
        return event != nullptr && event->operation.call_part == runtime::CallPart::judges;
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
            case Role::waits: return joined(remark) || awaits_calls(remark) ? 5 : 3;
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
                if (runtime::is_section_key(remark.address)) {
                    return "began an atomic section here, and has not ended it";
                }
                return fmt::format("locked {} here, and still holds it",
                                   memory_.part(remark.address));
        }
        return is(ViolationKind::data_race)
                   ? fmt::format("{}, holding {}", action(remark), locks_held(remark))
                   : action(remark);
    }

    std::string action(const Remark& remark) const {
        if (is(ViolationKind::leak)) {
            return fmt::format("allocated the lost block ({}) here",
                               counted(names_.object_at(remark.address)->size, "byte"));
        }
        if (const EventRecord* event = event_of(remark)) {
            return describe_action(words_, *event);
        }
        const frontend::Site& site =
            names_.sites()[names_.origin(remark.context, remark.site).site];
        if (site.kind == frontend::SiteKind::access && !site.text.empty()) {
            const bool is_named = note(remark, "").wrapped != 0 && remark.address != 0 &&
                                  names_.object_at(remark.address) != nullptr;
            return "accesses " + (is_named ? memory_.part(remark.address) : site.text);
        }
        return site.kind == frontend::SiteKind::call && !site.text.empty() ? "calls " + site.text
               : is_outside_users_code(names_, remark)                     ? "fails"
                                                                           : "fails here";
    }

    /// The short form of `waiting`, for a trace.
    std::string awaiting(const Remark& remark) const {
        if (const auto thread = joined(remark)) {
            return "waits for " + names_.thread(*thread);
        }
        const EventRecord* event = event_of(remark);
        return event != nullptr && event->operation.kind == EventKind::lock &&
                       !awaits_section(*event)
                   ? "waits for " + memory_.part(event->address)
                   : waiting(remark);
    }

    std::string waiting(const Remark& remark) const {
        const EventRecord* event = event_of(remark);
        const std::string& callee =
            names_.sites()[names_.origin(remark.context, remark.site).site].text;
        std::string waits = callee.empty() ? "waits" : "waits in " + callee;
        if (event != nullptr && awaits_section(*event)) {
            return "waits for an atomic section to end";
        }
        if (event == nullptr || is_private_synchronisation(names_, *event)) {
            return waits;
        }
        if (const auto thread = joined(remark)) {
            return fmt::format("{} for {} to end", waits, names_.thread(*thread));
        }
        if (event->operation.kind != EventKind::lock) {
            return names_.object_at(event->address) == nullptr
                       ? waits
                       : fmt::format("{} on {}", waits, memory_.part(subject_of(*event)));
        }
        std::string text = fmt::format("{} for {}", waits, memory_.part(event->address));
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
        std::string_view callee;
        for (const runtime::SiteId site : names_.nearest_calls(event.context, event.site)) {
            const std::string& function = names_.sites()[site].function;
            if (function.starts_with("pthread_rwlock_")) {
                callee = function;
            }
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
            if (event.thread != remark.thread || event.blocked ||
                is_private_synchronisation(names_, event)) {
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
            return runtime::is_section_key(hold.first)
                       ? "an atomic section"
                       : memory_.part(hold.first).append(hold.second);
        });
        return names.empty() ? "no mutex" : fmt::to_string(fmt::join(names, " and "));
    }

    void add_object(runtime::Address address, std::vector<StackedNote>& notes) const {
        const runtime::ObjectRecord* object = names_.object_near(address);
        if (object == nullptr) {
            return;
        }
        const bool heap = object->kind == ObjectKind::heap;
        const std::string own = memory_.object(object->address);
        const std::string block = fmt::format("the {}", kind_of_block(*object));
        const std::string name = !heap                           ? own
                                 : own == memory_.block(*object) ? block
                                                                 : block + " of " + own;
        const char* is_freed = object->is_mapping ? " is unmapped here" : " is freed here";
        std::string made = fmt::format("{} ({}) is {} here", name, counted(object->size, "byte"),
                                       heap ? "allocated" : "declared");
        if (address != object->address) {
            made += fmt::format("; the access is at byte {}",
                                static_cast<std::int64_t>(address - object->address));
        }
        if (const StackedNote ended = words_.wrappers.note(
                object->ended, nullptr, name + (heap ? is_freed : " goes out of scope here"));
            ended.location.known()) {
            notes.push_back(heap ? ended : StackedNote{ended.location, ended.text});
        } else if (!heap && is(ViolationKind::use_after_free)) {
            made += "; it ended with " + names_.thread(object->owner);
        }
        notes.push_back(words_.wrappers.note(*object, made));
    }

    const Vocabulary& words_;
    const TraceNames& names_;
    const MemoryNames& memory_;
    const runtime::Trace& trace_;
};

}  // namespace

Note narrate_ending(const TraceNames& names) {
    const runtime::Trace& trace = names.trace();
    const Remark* culprit = culprit_of(trace);
    if (culprit == nullptr) {
        return {{}, std::string(trace.outcome.message())};
    }
    const frontend::Site& site = names.sites()[culprit->site];
    const bool site_explains =
        site.kind == frontend::SiteKind::failure || site.kind == frontend::SiteKind::refusal;
    return {location_of_remark(names, *culprit),
            site_explains ? site.text : std::string(trace.outcome.message())};
}

std::vector<StackedNote> narrate_remarks(const Vocabulary& words) {
    return Narrator(words).notes();
}

std::vector<PassedNote> narrate_passed_violations(const Vocabulary& words) {
    return Narrator(words).passed();
}

std::vector<Step> narrate_last_steps(const Vocabulary& words) {
    return Narrator(words).last_steps();
}

std::vector<WeakAccess> narrate_weak_accesses(const Vocabulary& words, const NeededOrders& needed) {
    const runtime::Trace& trace = words.names.trace();
    std::vector<WeakAccess> accesses;
    std::set<std::pair<std::string, std::string>> seen;
    for (const auto& [index, order] : needed) {
        const EventRecord& event = trace.events[index];
        const bool failed = event.operation.kind == EventKind::update && !event.wrote;
        // A fence orders what lies beyond the access, and not the access itself.
        const bool fence_helps = order_taken(event) == runtime::MemoryOrder::relaxed &&
                                 order != runtime::MemoryOrder::acq_rel &&
                                 std::ranges::count(trace.remarks, index, &Remark::event) == 0;
        const StackedNote note = words.wrappers.note(
            event,
            fmt::format("{} {} with {} order; it needs {}{}{}", words.names.thread(event.thread),
                        failed ? "fails to update " + target_of(words, event)
                               : describe_action(words, event),
                        name_of(order_taken(event)), name_of(order), failed ? " on failure" : "",
                        !fence_helps        ? ""
                        : is_release(order) ? ", or a release fence before it"
                                            : ", or an acquire fence after it"));
        if (seen.emplace(note.shown().text(), note.text).second) {
            accesses.push_back({event.thread, note, std::string(name_of(order_taken(event))),
                                std::string(name_of(order))});
        }
    }
    return accesses;
}

}  // namespace plait::drivers
