#include "search/witness/retrace.hpp"

#include "search/compile/sharing.hpp"
#include "search/symmetry/straightening.hpp"

namespace plait::search {

namespace {

/// Takes the moves again from the start, and keeps track of which thread is in which local state.
class Tracer {
public:
    explicit Tracer(Search& search)
        : search_(search),
          program_(search.program()),
          locals_(search.locals()),
          machine_(search.machine()),
          local_of_(program_.class_of.size(), none) {}

    std::optional<Path> run(const ReachedGoal& reached, ClassId finder) {
        const std::vector<Link> links = straighten(search_, reached, finder);
        local_of_[0] = machine_.first_local();
        machine_.load(search_.packer().pack_start(local_of_[0]));
        if (!std::ranges::all_of(links, [this](const Link& link) { return take(link); }) ||
            path_.ends.empty() == (reached.goal == none) ||
            (is_blurred_ && reached.goal == program_.problem.deadlock && reached.goal != none)) {
            return std::nullopt;
        }
        if (reached.goal != none && reached.racers.empty() && !reached.is_trap) {
            spin_on_final_values();
        }
        for (const auto& [local, pause, access] : reached.racers) {
            const ThreadId thread = thread_in(local);
            if (thread == none) {
                return std::nullopt;
            }
            if (pause != locals_[local].step) {
                path_.segments.push_back({.thread = thread, .until = pause, .laps = none});
            }
            path_.ends.push_back({thread, access});
            local_of_[thread] = none;
        }
        return std::move(path_);
    }

private:
    ThreadId thread_in(LocalId local) const {
        for (const ThreadId member : program_.classes[locals_[local].class_id].members) {
            if (local_of_[member] == local) {
                return member;
            }
        }
        return none;
    }

    bool take(const Link& link) {
        const ThreadId thread = thread_in(link.local);
        if (thread == none || !path_.ends.empty()) {
            return false;
        }
        const Transition transition =
            link.commits ? machine_.commit(link.local) : machine_.run(link.local);
        if (link.outcome >= machine_.outcomes(transition).size()) {
            return false;
        }
        const Outcome& outcome = machine_.outcomes(transition)[link.outcome];
        Segment& segment = path_.segments.emplace_back(Segment{
            thread, none, link.commits != 0, machine_.choices(outcome), outcome.lap, outcome.laps});
        is_blurred_ |= outcome.is_blurred;
        if (outcome.result == Result::goal) {
            path_.ends.push_back({thread, outcome.to});
            return true;
        }
        if (link.commits) {
            const Code& code = program_.classes[program_.class_of[thread]].code;
            segment.until = code.instructions[locals_.buffer(link.local)[0]].step;
        } else if (locals_[outcome.to].status == Status::running) {
            segment.until = locals_[outcome.to].step;
        }
        Shifter& shifter = search_.shifter();
        Change change = machine_.change(link.local, outcome);
        change.to = shifter.shift_own(change.to);
        local_of_[thread] = change.to;
        for (const auto& [child, local] : change.births) {
            local_of_[child] = local;
        }
        machine_.load(search_.expander().successor(outcome, change));
        for (LocalId& local : local_of_) {
            local = shifter.image_of(search_.expander().history_packer().image_of(local));
        }
        return true;
    }

    /// A racing thread may have seen the iteration's draft, and lags count its stores. The runtime
    /// runs it again by itself, unless it has to be told what to choose.
    bool stays_where_it_is(StepRef sink) const {
        const Problem& problem = program_.problem;
        const auto first = problem.threads[sink.thread].begin();
        const std::span steps(first + problem[sink].target, first + sink.step);
        const auto is_seen = [&](const Step& step) {
            return is_draft_of(problem, step, problem[sink]) ||
                   (step.contends() && step.footprint.writes != Terms::no);
        };
        const auto is_choice = [](const Step& step) {
            return step.kind == StepKind::choice && !is_selection(step);
        };
        return std::ranges::any_of(steps, is_seen) && std::ranges::none_of(steps, is_choice);
    }

    /// Moves each parked thread's last iteration to the end. It changed nothing, so nobody misses
    /// it.
    void spin_on_final_values() {
        std::vector<Segment>& segments = path_.segments;
        for (ThreadId thread = 0; thread < local_of_.size(); ++thread) {
            if (local_of_[thread] != none) {
                segments.push_back({thread, none, true});
            }
        }
        for (ThreadId thread = 0; thread < local_of_.size(); ++thread) {
            const LocalId local = local_of_[thread];
            if (local == none || locals_[local].status != Status::parked) {
                continue;
            }
            const StepRef sink{thread, locals_[local].step};
            if (stays_where_it_is(sink)) {
                continue;
            }
            const StepId iteration = program_.problem[sink].target;
            for (Segment& segment : segments) {
                segment.until =
                    segment.thread == thread ? std::min(segment.until, iteration) : segment.until;
            }
            segments.push_back({thread, none, false, machine_.spin(local).value_or(Choices{})});
            segments.push_back({thread, none, true});
        }
    }

    Search& search_;
    const Program& program_;
    const Locals& locals_;
    Machine& machine_;
    std::vector<LocalId> local_of_;
    Path path_;
    /// Then the problem may go another way, and a replay does not show that threads are stuck.
    bool is_blurred_ = false;
};

}  // namespace

Path Path::swapped(ThreadId first, ThreadId second) const {
    Path result = *this;
    for (Segment& segment : result.segments) {
        segment.thread = segment.thread == first    ? second
                         : segment.thread == second ? first
                                                    : segment.thread;
    }
    return result;
}

std::optional<Path> retrace(Search& search, const ReachedGoal& reached, ClassId finder) {
    return Tracer(search).run(reached, finder);
}

}  // namespace plait::search
