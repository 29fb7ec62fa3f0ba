#include "drivers/schedules/rehearsal.hpp"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "runtime/limits.hpp"

namespace plait::drivers {
namespace {

using runtime::Ending;

bool has_saved_kind(const ScheduleFile& file, const runtime::Trace& trace) {
    return file.violation && trace.outcome.ending == Ending::violation &&
           trace.outcome.violation == file.violation->kind;
}

/// Whether the run takes no step but the saved ones, and all of them unless it fails first.
bool keeps_to_outline(const ScheduleFile& file, const runtime::Trace& trace,
                      const frontend::SiteTable& sites) {
    const std::optional<Difference> difference = first_difference(file, trace, sites);
    const Ending ending = trace.outcome.ending;
    return ending != Ending::diverged &&
           (!difference || (difference->ends_early && ending == Ending::violation));
}

}  // namespace

bool is_faithful(const ScheduleFile& file, const runtime::Trace& trace,
                 const frontend::SiteTable& sites) {
    const Ending ending = trace.outcome.ending;
    const bool ends_as_saved =
        file.violation ? has_saved_kind(file, trace)
                       : ending == Ending::completed || (file.stops && ending == Ending::stopped);
    return ends_as_saved && !first_difference(file, trace, sites);
}

Rehearsal::Rehearsal(const ScheduleFile& file, const frontend::SiteTable& sites, Runner& runner,
                     bool is_edited)
    : file_(file),
      sites_(sites),
      runner_(runner),
      is_edited_(is_edited),
      settings_(file.schedule.settings),
      threads_(file.schedule.tables.threads) {
    for (const runtime::RaisedBound& raised : file.schedule.tables.raised_bounds) {
        settings_.unroll = std::max(settings_.unroll, raised.bound);
    }
    // The number may be that of another violation now, so runs go past them all to find it.
    const bool goes_past = settings_.ends_at_violation != 0 && file.violation && !is_edited;
    settings_.ends_at_violation = goes_past ? runtime::no_violation : 0;
    for (const Action& action : file.outline.actions) {
        runtime::ThreadId child = 0;
        std::from_chars(action.subject.data(), action.subject.data() + action.subject.size(),
                        child);
        if (action.starts_thread() && child != 0 && child <= threads_.size()) {
            children_[action.thread].push_back(child);
        }
    }

    const Variant saved{file.schedule.turns, file.schedule.choices,
                        file.schedule.tables.placements};
    best_ = schedule_for(saved);
    best_.settings.ends_at_violation = 0;
    if (const runtime::Trace trace = run(best_); trace.outcome.ending == Ending::violation) {
        // A new bug must not be steered round.
        const bool stands = is_edited || (!file.violation && keeps_to_outline(file, trace, sites));
        likeness_ = stands ? Likeness::settled : Likeness::saved_turns_that_fail;
    }
    run_through(saved);
}

runtime::Trace Rehearsal::probe(const Variant& variant, runtime::Turn turn) {
    runtime::Schedule schedule = schedule_for(variant);
    schedule.turns.push_back(turn);
    // No thread has this number, so the run ends here.
    schedule.turns.push_back({{runtime::limits::threads, false}, 1});
    const runtime::Trace trace = run(schedule);
    offer_violation(schedule, trace);
    return trace;
}

void Rehearsal::run_through(const Variant& variant) {
    runtime::Schedule schedule = schedule_for(variant);
    const runtime::Trace trace = run(schedule);
    offer_violation(schedule, trace);
    if (!file_.violation && is_faithful(file_, trace, sites_)) {
        offer(schedule, Likeness::settled);
    } else if (keeps_to_outline(file_, trace, sites_)) {
        runtime::Schedule plain = schedule;
        plain.settings.ends_at_violation = 0;
        offer(plain, Likeness::saved_steps);
    }
    offer_passed_violations(schedule, trace);
}

void Rehearsal::wander(const Variant& variant, std::uint64_t seed) {
    const runtime::RunRequest request{
        .schedule = schedule_for(variant),
        .waypoints = {},
        .policy = seed % 2 == 0 ? runtime::Policy::random : runtime::Policy::priority,
        .seed = seed,
        .expected_steps = 2 * file_.outline.order.size()};
    const runtime::Trace trace = runner_.run(request);
    const runtime::Schedule taken = runtime::schedule_of(request, trace);
    offer_violation(taken, trace);
    offer_passed_violations(taken, trace);
}

runtime::Schedule Rehearsal::schedule_for(const Variant& variant) const {
    return {
        settings_,           {variant.placements, threads_, {}, file_.schedule.tables.cyclic_loops},
        variant.turns,       variant.choices,
        file_.schedule.lags, file_.schedule.inputs};
}

runtime::Trace Rehearsal::run(runtime::Schedule& schedule) {
    for (std::size_t corrections = 0;; ++corrections) {
        ++runs_;
        schedule.tables.threads = threads_;
        const runtime::Trace trace = runner_.run({.schedule = schedule, .waypoints = {}});
        if (corrections < threads_.size() && correct_thread_number(trace)) {
            continue;
        }
        for (const runtime::Placement& placement : trace.placements) {
            if (unplaced_keys_.insert(placement.key).second) {
                unplaced_.push_back(placement);
            }
        }
        return trace;
    }
}

/// Gives the first thread that has not got its saved number that number. The keys of later ones may
/// depend on it.
bool Rehearsal::correct_thread_number(const runtime::Trace& trace) {
    std::vector<runtime::PointKey> keys = threads_;
    keys.insert(keys.end(), trace.threads.begin(), trace.threads.end());
    std::map<runtime::ThreadId, std::size_t> started;
    for (const runtime::EventRecord& event : trace.events) {
        if (event.operation.kind != runtime::EventKind::create) {
            continue;
        }
        const std::vector<runtime::ThreadId>& saved = children_[event.thread];
        const std::size_t index = started[event.thread]++;
        if (index < saved.size() && saved[index] != event.address &&
            event.address - 1 < keys.size()) {
            const runtime::PointKey key = keys[event.address - 1];
            std::ranges::replace(threads_, key, runtime::PointKey{0});
            threads_[saved[index] - 1] = key;
            return true;
        }
    }
    return false;
}

bool Rehearsal::is_at_saved_line(const runtime::Trace& trace, const runtime::Remark& remark) const {
    const SourceMap map(sites_);
    const runtime::SiteId site =
        map.users_site(runtime::call_chain(trace.contexts, remark.context, remark.site));
    return map[site].line == file_.violation->line;
}

int Rehearsal::score(Likeness likeness) {
    switch (likeness) {
        case Likeness::saved_turns: break;
        case Likeness::saved_steps: return 1;
        case Likeness::saved_turns_that_fail: return 2;
        case Likeness::saved_violation: return 3;
        case Likeness::saved_steps_and_kind: return 4;
        case Likeness::settled: return 5;
    }
    return 0;
}

void Rehearsal::offer(const runtime::Schedule& schedule, Likeness likeness) {
    if (score(likeness) > score(likeness_)) {
        best_ = schedule;
        likeness_ = likeness;
    }
}

void Rehearsal::offer_violation(const runtime::Schedule& schedule, const runtime::Trace& trace) {
    if (!has_saved_kind(file_, trace)) {
        return;
    }
    const bool is_there = std::ranges::any_of(trace.remarks, [&](const runtime::Remark& remark) {
        return (remark.role == runtime::Role::culprit || is_stuck(trace.outcome.violation)) &&
               is_at_saved_line(trace, remark);
    });
    const bool has_saved_steps = is_faithful(file_, trace, sites_);
    if (has_saved_steps && (is_there || is_edited_ || file_.violation->line == 0)) {
        offer(schedule, Likeness::settled);
    } else if (has_saved_steps) {
        offer(schedule, Likeness::saved_steps_and_kind);
    } else if (is_there && !is_edited_) {
        offer(schedule, Likeness::saved_violation);
    }
}

void Rehearsal::offer_passed_violations(runtime::Schedule schedule, const runtime::Trace& trace) {
    constexpr std::size_t most_tried = 4;
    const std::int64_t saved = file_.schedule.settings.ends_at_violation;
    // Those at the saved line first, and then those nearest to the saved number.
    std::set<std::tuple<bool, std::int64_t, std::uint32_t>> candidates;
    std::uint32_t number = 0;
    for (const runtime::PassedViolation& passed : trace.passed) {
        ++number;
        if (passed.kind == file_.violation->kind) {
            candidates.emplace(!is_at_saved_line(trace, passed.culprit), std::abs(number - saved),
                               number);
        }
    }
    std::size_t tried = 0;
    for (const auto& [is_elsewhere, distance, candidate] : candidates) {
        if (is_settled() || tried++ == most_tried) {
            break;
        }
        schedule.settings.ends_at_violation = candidate;
        const runtime::Trace ended = run(schedule);
        offer_violation(schedule, ended);
    }
}

}  // namespace plait::drivers
