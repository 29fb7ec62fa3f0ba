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
          local_of_(program_.role_of.size(), none) {}

    std::optional<Itinerary> run(const Sighting& sighting, RoleId finder) {
        const std::vector<Link> links = straighten(search_, sighting, finder);
        local_of_[0] = machine_.first_local();
        machine_.load(search_.packer().pack_start(local_of_[0]));
        if (!std::ranges::all_of(links, [this](const Link& link) { return take(link); }) ||
            itinerary_.ends.empty() == (sighting.goal == none)) {
            return std::nullopt;
        }
        if (sighting.goal != none && sighting.racers.empty()) {
            spin_on_final_values();
        }
        for (const auto& [local, pause, access] : sighting.racers) {
            const ThreadId thread = thread_in(local);
            if (thread == none) {
                return std::nullopt;
            }
            if (pause != locals_[local].step) {
                itinerary_.legs.push_back({thread, pause});
            }
            itinerary_.ends.push_back({thread, access});
            local_of_[thread] = none;
        }
        return std::move(itinerary_);
    }

private:
    ThreadId thread_in(LocalId local) const {
        for (const ThreadId member : program_.roles[locals_[local].role].members) {
            if (local_of_[member] == local) {
                return member;
            }
        }
        return none;
    }

    bool take(const Link& link) {
        const ThreadId thread = thread_in(link.local);
        if (thread == none || !itinerary_.ends.empty()) {
            return false;
        }
        const Turn turn = link.commits ? machine_.commit(link.local) : machine_.run(link.local);
        if (link.outcome >= machine_.outcomes(turn).size()) {
            return false;
        }
        const Outcome& outcome = machine_.outcomes(turn)[link.outcome];
        Leg& leg = itinerary_.legs.emplace_back(
            Leg{thread, none, link.commits != 0, machine_.choices(outcome), outcome.lap});
        if (outcome.result == Result::goal) {
            itinerary_.ends.push_back({thread, outcome.to});
            return true;
        }
        if (link.commits) {
            const Code& code = program_.roles[program_.role_of[thread]].code;
            leg.until = code.instructions[locals_.buffer(link.local)[0]].step;
        } else if (locals_[outcome.to].status == Status::running) {
            leg.until = locals_[outcome.to].step;
        }
        const Change change = machine_.change(link.local, outcome);
        local_of_[thread] = change.to;
        for (const auto& [child, local] : change.births) {
            local_of_[child] = local;
        }
        machine_.load(search_.packer().pack(machine_.state(), change));
        return true;
    }

    /// A racing thread may have seen the iteration's draft. The runtime runs it again by itself,
    /// unless it has to be told what to choose.
    bool stays_in_place(StepRef sink) const {
        const Problem& problem = program_.problem;
        const auto first = problem.threads[sink.thread].begin();
        const std::span steps(first + problem[sink].target, first + sink.step);
        const auto is_draft = [&](const Step& step) {
            return is_draft_of(problem, step, problem[sink]);
        };
        const auto is_choice = [](const Step& step) {
            return step.kind == StepKind::choice && !is_selection(step);
        };
        return std::ranges::any_of(steps, is_draft) && std::ranges::none_of(steps, is_choice);
    }

    /// Moves each parked thread's last iteration to the end. It changed nothing, so nobody misses
    /// it.
    void spin_on_final_values() {
        std::vector<Leg>& legs = itinerary_.legs;
        for (ThreadId thread = 0; thread < local_of_.size(); ++thread) {
            if (local_of_[thread] != none) {
                legs.push_back({thread, none, true});
            }
        }
        for (ThreadId thread = 0; thread < local_of_.size(); ++thread) {
            const LocalId local = local_of_[thread];
            if (local == none || locals_[local].status != Status::parked) {
                continue;
            }
            const StepRef sink{thread, locals_[local].step};
            if (stays_in_place(sink)) {
                continue;
            }
            const StepId iteration = program_.problem[sink].target;
            for (Leg& leg : legs) {
                leg.until = leg.thread == thread ? std::min(leg.until, iteration) : leg.until;
            }
            legs.push_back({thread, none, false, machine_.spin(local).value_or(Choices{})});
            legs.push_back({thread, none, true});
        }
    }

    Search& search_;
    const Program& program_;
    const Locals& locals_;
    Machine& machine_;
    std::vector<LocalId> local_of_;
    Itinerary itinerary_;
};

}  // namespace

Itinerary Itinerary::swapped(ThreadId first, ThreadId second) const {
    Itinerary result = *this;
    for (Leg& leg : result.legs) {
        leg.thread = leg.thread == first ? second : leg.thread == second ? first : leg.thread;
    }
    return result;
}

std::optional<Itinerary> retrace(Search& search, const Sighting& sighting, RoleId finder) {
    return Tracer(search).run(sighting, finder);
}

}  // namespace plait::search
