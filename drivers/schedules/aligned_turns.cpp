#include "drivers/schedules/aligned_turns.hpp"

#include <algorithm>
#include <set>

namespace plait::drivers {

std::vector<AlignedTurn> align_turns(const std::vector<runtime::Turn>& turns,
                                     const Outline& outline) {
    std::vector<AlignedTurn> aligned;
    std::set<std::pair<runtime::ThreadId, std::string_view>> called;
    std::size_t position = 0;
    for (const runtime::Turn& turn : turns) {
        // The call in which tracing begins is listed before any step.
        const std::size_t most = std::size_t{turn.steps} + (aligned.empty() ? 1 : 0);
        const std::size_t limit = std::min(position + most, outline.order.size());
        for (; position < limit; ++position) {
            const Action& action = outline.at(position);
            const bool may_be_commit =
                action.is_commit() ||
                (action.is_call() && called.contains({action.thread, action.subject}));
            if (action.thread != turn.actor.thread ||
                (turn.actor.buffer ? !may_be_commit : action.is_commit())) {
                break;
            }
            if (action.is_call()) {
                called.emplace(action.thread, action.subject);
            }
        }
        aligned.push_back({turn, position});
    }

    std::vector<runtime::Actor> moving_in_time;
    for (std::size_t index = aligned.size(); index-- > 0;) {
        AlignedTurn& each = aligned[index];
        each.is_binding = std::ranges::count(moving_in_time, each.turn.actor) == 0;
        if (index > 0 && aligned[index - 1].end < each.end) {
            moving_in_time = {each.turn.actor};
        } else if (each.is_binding) {
            moving_in_time.push_back(each.turn.actor);
        }
    }
    return aligned;
}

}  // namespace plait::drivers
