#include "drivers/schedules/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "drivers/findings/trace_names.hpp"

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::EventRecord;

constexpr const char* calls = "calls";
constexpr const char* starts = "starts thread";

struct PlacedAction {
    Action action;
    runtime::SiteId site = 0;
};

const char* verb_of(EventKind kind) {
    switch (kind) {
        case EventKind::load: return "reads";
        case EventKind::store: return "writes";
        case EventKind::update: return "updates";
        case EventKind::commit: return "commits";
        case EventKind::fence: return "passes a fence";
        default: return nullptr;
    }
}

std::vector<PlacedAction> actions_of(const TraceNames& names) {
    std::vector<PlacedAction> actions;
    runtime::TraceContext latest_call = 0;
    for (const EventRecord& event : names.trace().events) {
        const EventKind kind = event.operation.kind;
        const Origin origin = names.origin(event.context, event.site);
        if (!is_step(kind) || event.blocked || origin.site == 0) {
            continue;
        }
        const frontend::Site& site = names.sites()[origin.site];
        const auto add = [&](const char* verb, std::string subject) {
            actions.push_back(
                {{event.thread, site.function, verb, std::move(subject)}, origin.site});
            latest_call = origin.call;
        };
        if (kind == EventKind::create) {
            add(starts, std::to_string(event.address));
        } else if (origin.call != 0 && origin.call != latest_call) {
            add(calls, site.text);
        } else if (const char* verb = verb_of(kind); origin.call == 0 && verb != nullptr) {
            add(verb, kind == EventKind::fence ? "" : site.text);
        }
        if (actions.size() == Outline::longest) {
            break;
        }
    }
    return actions;
}

std::string describe(const Action& action) {
    return fmt::format(
        "{} {}{}{} in {}", action.thread == 0 ? "main" : fmt::format("thread {}", action.thread),
        action.verb, action.subject.empty() ? "" : " ", action.subject, action.function);
}

class Matcher {
public:
    Matcher(const Outline& saved, const frontend::SiteTable& sites) {
        for (const Action& action : saved.actions) {
            before_.insert(action.subject);
        }
        for (const frontend::Site& site : sites) {
            if (!site.in_library) {
                now_.insert(site.text);
            }
        }
    }

    bool matches(const Action& saved, const Action& found) const {
        const bool renamed = saved.verb != calls && !now_.contains(saved.subject) &&
                             !before_.contains(found.subject);
        return saved.thread == found.thread && saved.verb == found.verb &&
               (saved.subject == found.subject || renamed);
    }

private:
    std::set<std::string_view> before_;
    std::set<std::string_view> now_;
};

}  // namespace

Outline outline_of(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    Outline outline;
    std::map<Action, std::uint32_t> indices;
    for (const auto& [action, site] : actions_of(TraceNames(trace, sites))) {
        const auto [entry, is_new] = indices.try_emplace(action, indices.size());
        if (is_new) {
            outline.actions.push_back(action);
        }
        outline.order.push_back(entry->second);
    }
    return outline;
}

std::optional<Note> first_difference(const Outline& saved, bool may_continue,
                                     const runtime::Trace& trace,
                                     const frontend::SiteTable& sites) {
    const TraceNames names(trace, sites);
    const std::vector<PlacedAction> found = actions_of(names);
    const Matcher matcher(saved, sites);
    std::size_t step = 0;
    while (step < std::min(saved.order.size(), found.size()) &&
           matcher.matches(saved.actions[saved.order[step]], found[step].action)) {
        ++step;
    }
    const bool saved_ends = step == saved.order.size();
    const bool found_ends = step == found.size();
    if (saved_ends && (found_ends || may_continue)) {
        return std::nullopt;
    }
    return Note{
        found_ends ? explain_ending(trace, sites).location
                   : names.sites().location(found[step].site),
        fmt::format("at step {}, {}, but in the saved run {}", step + 1,
                    found_ends ? "the run cannot go on" : describe(found[step].action),
                    saved_ends ? "the program ends" : describe(saved.actions[saved.order[step]]))};
}

void renumber_threads(Outline& outline, runtime::Schedule& schedule) {
    std::map<std::string, runtime::ThreadId> numbers;
    const auto renumber = [&](runtime::ThreadId& thread) {
        if (const auto known = numbers.find(std::to_string(thread)); known != numbers.end()) {
            thread = known->second;
        }
    };
    // Actions are listed in the order in which they first occur.
    for (Action& action : outline.actions) {
        renumber(action.thread);
        if (action.verb == starts) {
            const auto entry = numbers.try_emplace(action.subject, numbers.size() + 1).first;
            action.subject = std::to_string(entry->second);
        }
    }
    for (runtime::Turn& turn : schedule.turns) {
        renumber(turn.actor.thread);
    }
    schedule.tables.threads.clear();
}

}  // namespace plait::drivers
