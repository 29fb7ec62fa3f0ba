#include "encoder/search/search.hpp"

namespace plait::encoder::search {

namespace {

constexpr std::size_t most_bytes = std::size_t{1400} << 20;

// Work is counted in instructions of the machine.
constexpr std::uint64_t work_per_microsecond = 256;
constexpr std::uint64_t work_per_state = 30;
constexpr std::uint64_t work_per_successor = 25;

}  // namespace

Search::Search(const Problem& problem, const Reductions& reductions)
    : program_(problem, reductions),
      locals_(program_),
      machine_(program_, locals_),
      packer_(program_, locals_),
      persistent_set_(program_, locals_, machine_),
      sighted_(problem.goals.size()) {
    layers_.add(0, packer_.pack({}, {.to = machine_.first_local()}), {});
}

std::uint64_t Search::work() const {
    return (work_ + machine_.work() + persistent_set_.work()) / work_per_microsecond;
}

void Search::check_memory() const {
    if (layers_.bytes() + locals_.bytes() + persistent_set_.bytes() + program_.values.bytes() >
        most_bytes) {
        throw TooLarge{};
    }
}

bool Search::advance() {
    const Words words = layers_.take();
    if (words.empty()) {
        return false;
    }
    work_ += work_per_state + 2 * words.size();
    machine_.load(words);
    if (machine_.has_lost_selection()) {
        return true;
    }
    if (!program_.problem.races.empty()) {
        look_for_races();
    }
    const std::vector<Actor>& actors = persistent_set_.choose();
    for (const Actor& actor : actors) {
        for (const Outcome& outcome : machine_.outcomes(actor.turn)) {
            if (outcome.result == Result::goal) {
                const ThreadId member = program_.roles[locals_[actor.local].role].members[0];
                const GoalId goal = program_.problem[{member, outcome.to}].target;
                if (!sighted_[goal]) {
                    sighted_[goal] = true;
                    sightings_.push_back({link_of(actor, outcome), none, outcome.to});
                }
            } else if (outcome.result != Result::stutters) {
                add_successor(actor, outcome);
            }
        }
    }
    if (!persistent_set_.can_move()) {
        look_for_deadlock(actors);
    }
    return true;
}

Link Search::link_of(const Actor& actor, const Outcome& outcome) const {
    const auto index = static_cast<std::uint32_t>(&outcome - machine_.outcomes(actor.turn).data());
    return {layers_.taken() - 1, actor.local, index, actor.commits};
}

/// An access is selected only to find a race with it; every other goal is reached without.
bool Search::is_pointless(const Change& change) const {
    if ((change.spent & spent_selection) == 0 || !program_.reductions.one_selection ||
        !change.births.empty() || locals_[change.to].may_race) {
        return false;
    }
    return std::ranges::none_of(machine_.state().groups, [&](const Group& group) {
        return locals_[group.local].may_race && (group.local != change.from || group.count > 1);
    });
}

void Search::add_successor(const Actor& actor, const Outcome& outcome) {
    const Change change = machine_.change(actor.local, outcome);
    if (is_pointless(change)) {
        return;
    }
    std::uint64_t rise = locals_[change.to].rank - locals_[change.from].rank;
    for (const auto& [thread, local] : change.births) {
        rise += locals_[local].rank;
    }
    const Words words = packer_.pack(machine_.state(), change);
    work_ += work_per_successor + 2 * words.size();
    layers_.add(rise, words, link_of(actor, outcome));
    check_memory();
}

void Search::look_for_races() {
    next_sides_.clear();
    for (const Group& group : machine_.state().groups) {
        const Local& local = locals_[group.local];
        if (local.status == Status::running) {
            const Code& code = program_.roles[local.role].code;
            for (const RaceSide& side : code.blocks[local.step].sides.of(code.sides)) {
                next_sides_.emplace_back(&group, &side);
            }
        }
    }
    for (const auto& [group, side] : next_sides_) {
        if (!side->writes || sighted_[side->goal]) {
            continue;
        }
        work_ += next_sides_.size();
        for (const auto& [other_group, other] : next_sides_) {
            if (other->goal == side->goal && (side->plain || other->plain) &&
                (group != other_group || group->count > 1)) {
                sighted_[side->goal] = true;
                sightings_.push_back(
                    {{layers_.taken() - 1},
                     side->goal,
                     none,
                     {{group->local, side->step}, {other_group->local, other->step}}});
                break;
            }
        }
    }
}

/// Nobody has a plain move, so the buffers are empty. Threads that stutter are now parked one by
/// one, which may free a mutex. Once all are, each must stutter again on what memory holds now:
/// what it read before may be out of date.
void Search::look_for_deadlock(const std::vector<Actor>& actors) {
    const GoalId goal = program_.problem.deadlock;
    const State& state = machine_.state();
    const auto has_status = [&](Status status) {
        return std::ranges::any_of(state.groups, [&](const Group& group) {
            return locals_[group.local].status == status;
        });
    };
    // No deadlock needs anything spent.
    if (goal == none || sighted_[goal] || state.spent != 0 || has_status(Status::stopped)) {
        return;
    }
    for (const Actor& actor : actors) {
        for (const Outcome& outcome : machine_.outcomes(actor.turn)) {
            if (outcome.result == Result::stutters) {
                add_successor(actor, outcome);
            }
            if (outcome.result != Result::spends) {
                return;
            }
        }
    }
    const auto is_stuck = [&](const Group& group) {
        return locals_[group.local].status != Status::parked || machine_.spin(group.local);
    };
    if ((!actors.empty() || has_status(Status::parked)) &&
        std::ranges::all_of(state.groups, is_stuck)) {
        sighted_[goal] = true;
        sightings_.push_back({{layers_.taken() - 1}, goal});
    }
}

}  // namespace plait::encoder::search
