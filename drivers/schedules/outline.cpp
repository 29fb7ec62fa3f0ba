#include "drivers/schedules/outline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

namespace plait::drivers {
namespace {

using runtime::EventKind;
using runtime::EventRecord;

constexpr const char* calls = "calls";
constexpr const char* commits = "commits";
constexpr const char* starts = "starts thread";

struct TracedAction {
    Action action;
    Origin origin;
};

const char* verb_of(EventKind kind) {
    switch (kind) {
        case EventKind::load: return "reads";
        case EventKind::store: return "writes";
        case EventKind::update: return "updates";
        case EventKind::commit: return commits;
        case EventKind::fence: return "passes a fence";
        default: return nullptr;
    }
}

std::vector<TracedAction> actions_of(const TraceNames& names, std::size_t most) {
    std::vector<TracedAction> actions;
    for (const EventRecord& event : names.trace().events) {
        std::optional<Action> action = action_of(names, event);
        const Origin origin = names.origin(event.context, event.site);
        if (action &&
            !(action->is_call() && !actions.empty() && actions.back().origin.call == origin.call)) {
            actions.push_back({std::move(*action), origin});
        }
        if (actions.size() == most) {
            break;
        }
    }
    return actions;
}

/// Whether the event synchronises, or changes the user's memory.
bool has_effect(const TraceNames& names, const EventRecord& event) {
    switch (event.operation.kind) {
        case EventKind::load:
        case EventKind::fence: return false;
        case EventKind::free: return !event.operation.local;
        case EventKind::store:
        case EventKind::update:
        case EventKind::commit: {
            const runtime::ObjectRecord* object = names.object_at(event.address);
            return event.operation.hidden || object == nullptr ||
                   object->kind == runtime::ObjectKind::heap ||
                   names.sites().is_users(object->made.front());
        }
        default: return is_step(event.operation.kind);
    }
}

std::set<runtime::TraceContext> calls_with_effects(const TraceNames& names) {
    std::set<runtime::TraceContext> found;
    for (const EventRecord& event : names.trace().events) {
        if (has_effect(names, event)) {
            found.insert(names.origin(event.context, event.site).call);
        }
    }
    return found;
}

/// Picks out the calls in an outline that may be no more than an earlier one going on.
class RepeatedCalls {
public:
    explicit RepeatedCalls(runtime::MemoryModel model)
        : commits_late_(runtime::has_store_buffers(model)) {}

    /// Takes each action once, in order.
    bool is_one(const Action& action) {
        std::string& latest = latest_[action.thread];
        if (!action.is_call()) {
            if (!action.is_commit() && !action.starts_thread()) {
                latest.clear();
            }
            return false;
        }
        const bool made_before = !made_.emplace(action.thread, action.subject).second;
        return std::exchange(latest, action.subject) == action.subject ||
               (made_before && commits_late_);
    }

private:
    bool commits_late_;
    std::map<runtime::ThreadId, std::string> latest_;
    std::set<std::pair<runtime::ThreadId, std::string>> made_;
};

/// For each position and the end, the first from there on whose action a run may not leave out.
std::vector<std::size_t> required_positions(const Outline& outline, runtime::MemoryModel model) {
    std::vector<std::size_t> required;
    RepeatedCalls repeated(model);
    for (std::size_t position = 0; position < outline.order.size(); ++position) {
        if (!repeated.is_one(outline.at(position))) {
            required.resize(position + 1, position);
        }
    }
    required.resize(outline.order.size() + 1, outline.order.size());
    return required;
}

std::string describe(const Action& action) {
    return fmt::format(
        "{} {}{}{} in {}", action.thread == 0 ? "main" : fmt::format("thread {}", action.thread),
        action.verb, action.subject.empty() ? "" : " ", action.subject, action.function);
}

}  // namespace

bool Action::is_call() const {
    return verb == calls;
}

bool Action::is_commit() const {
    return verb == commits;
}

bool Action::starts_thread() const {
    return verb == starts;
}

std::optional<Action> action_of(const TraceNames& names, const EventRecord& event) {
    const EventKind kind = event.operation.kind;
    if (!is_step(kind) || event.blocked) {
        return std::nullopt;
    }
    const Origin origin = names.origin(event.context, event.site);
    if (origin.site == 0) {
        return std::nullopt;
    }
    const frontend::Site& site = names.sites()[origin.site];
    if (kind == EventKind::create) {
        return Action{event.thread, site.function, starts, std::to_string(event.address)};
    }
    if (const char* verb = origin.call != 0 ? calls : verb_of(kind)) {
        const bool is_users_fence = origin.call == 0 && kind == EventKind::fence;
        return Action{event.thread, site.function, verb, is_users_fence ? "" : site.text};
    }
    return std::nullopt;
}

Outline outline_of(const runtime::Trace& trace, const frontend::SiteTable& sites) {
    Outline outline;
    std::map<Action, std::uint32_t> indices;
    for (const auto& [action, origin] : actions_of(TraceNames(trace, sites), Outline::longest)) {
        const auto [entry, is_new] = indices.try_emplace(action, indices.size());
        if (is_new) {
            outline.actions.push_back(action);
        }
        outline.order.push_back(entry->second);
    }
    return outline;
}

ActionMatcher::ActionMatcher(const Outline& saved, const frontend::SiteTable& sites) {
    for (const Action& action : saved.actions) {
        before_.insert(action.subject);
    }
    for (const frontend::Site& site : sites) {
        if (!site.in_library) {
            now_.insert(site.text);
        }
    }
}

bool ActionMatcher::matches(const Action& saved, const Action& found) const {
    if (saved.thread != found.thread || saved.verb != found.verb) {
        return false;
    }
    return saved.subject == found.subject ||
           (!saved.is_call() && !now_.contains(saved.subject) && !before_.contains(found.subject));
}

bool ActionMatcher::is_common(const Action& action) const {
    return before_.contains(action.subject) &&
           (action.starts_thread() || now_.contains(action.subject));
}

std::optional<Difference> first_difference(const Outline& saved, bool may_continue,
                                           runtime::MemoryModel model, const runtime::Trace& trace,
                                           const frontend::SiteTable& sites) {
    const TraceNames names(trace, sites);
    // With room for the calls that are listed more often now.
    const std::vector<TracedAction> found = actions_of(names, 8 * Outline::longest);
    const std::set<runtime::TraceContext> effective = calls_with_effects(names);
    const std::vector<std::size_t> required = required_positions(saved, model);
    const ActionMatcher matcher(saved, sites);
    const std::size_t end = saved.order.size();
    RepeatedCalls repeated(model);
    std::size_t position = 0;
    std::size_t step = 0;
    for (; step < found.size(); ++step) {
        const auto& [action, origin] = found[step];
        const bool is_optional =
            repeated.is_one(action) || (action.is_call() && !effective.contains(origin.call));
        const std::size_t limit = std::min(required[position] + 1, end);
        std::size_t match = position;
        while (match < limit && !matcher.matches(saved.at(match), action)) {
            ++match;
        }
        if (match < limit) {
            position = match + 1;
        } else if (!is_optional) {
            break;
        }
    }
    const bool saved_ends = required[position] == end;
    const bool found_ends = step == found.size();
    if (saved_ends && (found_ends || may_continue || saved.is_truncated())) {
        return std::nullopt;
    }
    return Difference{
        {found_ends ? explain_ending(trace, sites).location
                    : names.sites().location(found[step].origin.site),
         fmt::format("at step {}, {}, but in the saved run {}", step + 1,
                     found_ends ? "the run cannot go on" : describe(found[step].action),
                     saved_ends ? "the program ends" : describe(saved.at(required[position])))},
        found_ends};
}

}  // namespace plait::drivers
