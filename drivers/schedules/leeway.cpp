#include "drivers/schedules/leeway.hpp"

#include <algorithm>

namespace plait::drivers {
namespace {

using runtime::EventKind;

/// The event of each of the actor's steps. Waking in a spin loop has none, so the latch stands in;
/// and so does the header for the step that begins a lap.
std::vector<const runtime::EventRecord*> step_events(runtime::Actor actor,
                                                     const runtime::Trace& trace) {
    // The first events only say what the set-up has left.
    const auto traced = std::ranges::find_if(trace.events, [&](const runtime::EventRecord& event) {
        return event.site != trace.events.front().site ||
               (event.operation.kind != EventKind::start &&
                event.operation.kind != EventKind::lock);
    });
    std::vector<const runtime::EventRecord*> events;
    for (const runtime::EventRecord& event : std::span(traced, trace.events.end())) {
        const EventKind kind = event.operation.kind;
        if (runtime::Actor{event.thread, kind == EventKind::commit} == actor &&
            (is_step(kind) || kind == EventKind::header ||
             (kind == EventKind::latch && event.read == 0 && !event.operation.cyclic))) {
            events.push_back(&event);
        }
    }
    return events;
}

}  // namespace

std::size_t count_steps(runtime::Actor actor, std::span<const runtime::Turn> turns) {
    std::size_t count = 0;
    for (const runtime::Turn& turn : turns) {
        count += turn.actor == actor ? turn.steps : 0;
    }
    return count;
}

OutlineReader::OutlineReader(const ScheduleFile& file, const frontend::SiteTable& sites)
    : outline_(file.outline),
      sites_(sites),
      matcher_(file.outline, sites),
      is_cut_short_(file.outline.is_truncated() ||
                    (file.violation && !is_stuck(file.violation->kind))) {
    for (std::size_t position = 0; position < outline_.order.size(); ++position) {
        const Action& action = outline_.at(position);
        positions_[{action.thread, action.is_commit()}].push_back(position);
    }
}

/// The outline does not tell the commit of a library's store from a call, and it lacks the calls
/// that took no step.
std::optional<Action> OutlineReader::telling_action(const TraceNames& names,
                                                    const runtime::EventRecord& event) const {
    std::optional<Action> action = action_of(names, event);
    if (action && action->is_call() &&
        (event.operation.kind == EventKind::commit || !matcher_.is_common(*action))) {
        return std::nullopt;
    }
    return action;
}

std::vector<ProbedStep> OutlineReader::steps_after(std::size_t taken, runtime::Actor actor,
                                                   const runtime::Trace& trace) const {
    const std::size_t total = count_steps(actor, trace.turns);
    if (total <= taken) {
        return {};
    }
    const TraceNames names(trace, sites_);
    const std::vector<const runtime::EventRecord*> events = step_events(actor, trace);
    const auto origin = [&](std::size_t index) {
        return names.origin(events[index]->context, events[index]->site);
    };
    const auto callee_at = [&](std::size_t index) -> std::string_view {
        return origin(index).call != 0 ? names.sites()[origin(index).site].text.c_str() : "";
    };
    std::string_view callee;
    for (std::size_t index = std::min(taken, events.size()); index-- > 0;) {
        if (telling_action(names, *events[index])) {
            callee = callee_at(index);
            break;
        }
    }

    std::vector<ProbedStep> steps(total - taken);
    runtime::TraceContext call = 0;
    for (std::size_t index = taken; index < std::min(total, events.size()); ++index) {
        if (std::optional<Action> action = telling_action(names, *events[index])) {
            const bool is_call = action->is_call();
            steps[index - taken] = {.action = std::move(action),
                                    .is_listed = !is_call || origin(index).call != call,
                                    .begins_something = !is_call || callee_at(index) != callee};
            call = origin(index).call;
            callee = callee_at(index);
        }
    }
    steps.back().fails = trace.outcome.ending == runtime::Ending::violation;
    steps.back().stops =
        !actor.buffer && std::ranges::any_of(trace.events, [&](const runtime::EventRecord& event) {
            const EventKind kind = event.operation.kind;
            return event.thread == actor.thread &&
                   (kind == EventKind::assumption_failed || kind == EventKind::cut);
        });
    return steps;
}

bool OutlineReader::is_required(std::size_t position) const {
    const Action& action = outline_.at(position);
    return !action.is_call() && matcher_.is_common(action);
}

OutlineReader::Positions::iterator OutlineReader::find(const ProbedStep& step,
                                                       Positions due) const {
    const Action& action = *step.action;
    for (auto each = due.begin(); each != due.end(); ++each) {
        if (matcher_.matches(outline_.at(*each), action)) {
            return each;
        }
        // A call is no reason to give up an access, and one that only goes on is none at all.
        if (action.is_call() && (is_required(*each) || !step.begins_something)) {
            break;
        }
    }
    return due.end();
}

Leeway OutlineReader::leeway(runtime::Actor actor, const std::vector<ProbedStep>& steps,
                             std::size_t first, std::size_t end) const {
    const auto entry = positions_.find({actor.thread, actor.buffer});
    const Positions all = entry != positions_.end() ? Positions(entry->second) : Positions();
    const Positions later(std::ranges::lower_bound(all, std::max(first, end)), all.end());
    Positions due(std::ranges::lower_bound(all, first), later.begin());
    const auto required = [this](std::size_t position) { return is_required(position); };
    const auto next_required = std::ranges::find_if(later, required);

    Leeway leeway;
    leeway.progress = {first};
    bool has_added = false;
    std::size_t count = 0;
    for (; count < steps.size() && !due.empty(); ++count) {
        const ProbedStep& step = steps[count];
        const auto match = step.is_listed ? find(step, due) : due.end();
        if (match != due.end()) {
            leeway.strays |= has_added || std::any_of(due.begin(), match, required);
            leeway.least = count + 1;
            first = *match + 1;
            due = {match + 1, due.end()};
        } else if (step.is_listed && !step.action->is_call()) {
            if (next_required != later.end() &&
                matcher_.matches(outline_.at(*next_required), *step.action)) {
                break;
            }
            has_added |= matcher_.is_common(*step.action);
        }
        leeway.progress.push_back(first);
    }
    leeway.progress.resize(steps.size() + 1, first);

    const auto goes_too_far = [&](const ProbedStep& step) {
        return step.begins_something || step.fails || (step.stops && !later.empty());
    };
    leeway.most = leeway.least;
    while (leeway.most < steps.size() && !goes_too_far(steps[leeway.most])) {
        ++leeway.most;
    }
    leeway.is_open_ended = leeway.most == steps.size();
    const bool misses = std::ranges::any_of(due, required);
    leeway.strays |= misses;
    if (!due.empty() && count == steps.size() && !has_added && (misses || leeway.most == count)) {
        leeway.stuck_after = count;
    }
    narrow(leeway, steps, later);
    return leeway;
}

void OutlineReader::narrow(Leeway& leeway, const std::vector<ProbedStep>& steps,
                           Positions later) const {
    leeway.likely_least = leeway.least;
    leeway.likely_most = leeway.most;
    std::size_t call_end = leeway.most;
    while (call_end > leeway.least && !steps[call_end - 1].action) {
        --call_end;
    }
    if (call_end == 0 || !steps[call_end - 1].action || !steps[call_end - 1].action->is_call()) {
        return;
    }
    const bool sees_the_end = call_end < steps.size();
    if (!later.empty() &&
        matcher_.matches(outline_.at(later.front()), *steps[call_end - 1].action)) {
        if (sees_the_end && call_end > leeway.least && !steps[call_end].stops) {
            leeway.likely_most = call_end - 1;
        }
    } else if (!later.empty() || !is_cut_short_) {
        leeway.likely_least = call_end;
        if (!sees_the_end) {
            leeway.stuck_after = call_end;
        }
    }
}

}  // namespace plait::drivers
