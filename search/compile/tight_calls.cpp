// In a test of linearizability, the steps at which a call begins and returns change only the
// monitor. To begin later or return earlier orders more calls, so it leaves fewer linearizations,
// and fewer ways to explain a wait. So every violation is still there if each call begins with its
// first step that another thread can notice, and returns with its last.
#include "search/compile/sharing.hpp"

namespace plait::search {

namespace {

using runtime::CallPart;

CallPart call_part_of(const Problem& problem, const Step& step) {
    return step.kind == StepKind::access ? (*problem.graph)[step.node].operation.call_part
                                         : CallPart::none;
}

/// Whether states have to show the thread before this step's event.
bool has_to_pause(const std::vector<Step>& steps, StepId first) {
    for (StepId id = first; id < steps.size() && steps[id].node == steps[first].node; ++id) {
        if (steps[id].may_block() || steps[id].may_race) {
            return true;
        }
    }
    return false;
}

}  // namespace

void Sharing::tighten_calls(ThreadId thread) {
    const std::vector<Step>& steps = problem_.threads[thread];
    std::vector<Point>& points = points_[thread];
    // By step: some way to it has more than a beginning and steps that can be put off.
    std::vector<bool> is_under_way(steps.size());
    for (const Step& step : steps) {
        if (step.kind == StepKind::back_edge) {
            is_under_way[step.next[0].target] = true;
        }
    }
    for (StepId id = 0; id < steps.size(); ++id) {
        const Step& step = steps[id];
        const CallPart part = call_part_of(problem_, step);
        const bool joins_beginning = id != 0 && !is_under_way[id] && !has_to_pause(steps, id);
        if (joins_beginning || part == CallPart::returns) {
            points[id].pauses = false;
        }
        // Which call it is stays out of the states until it begins.
        if (step.kind == StepKind::choice &&
            call_part_of(problem_, steps[step.next[0].target]) == CallPart::begins) {
            points[id] = points[step.next[0].target];
        }
        for (const Transfer& transfer : step.next) {
            if (part != CallPart::begins && (!joins_beginning || step.commits)) {
                is_under_way[transfer.target] = true;
            }
        }
    }
}

}  // namespace plait::search
