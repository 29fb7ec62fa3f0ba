#include "search/races/next_races.hpp"

namespace plait::search {

NextRaces::NextRaces(const Program& program, const Locals& locals, Machine& machine)
    : program_(program), locals_(locals), machine_(machine) {}

void NextRaces::add_sides(const Group& group) {
    const Local& local = locals_[group.local];
    const Code& code = program_.roles[local.role].code;
    std::uint32_t distance = 0;
    const auto add = [&](StepId pause) {
        for (const RaceSide& side : code.blocks[pause].sides.of(code.sides)) {
            sides_.push_back({&side, &group, pause, distance});
        }
        ++distance;
    };
    add(local.step);
    if (code.blocks[local.step].only_races) {
        std::ranges::for_each(machine_.region(machine_.run(group.local)), add);
    }
}

const std::vector<NextRaces::Race>& NextRaces::find() {
    sides_.clear();
    races_.clear();
    for (const Group& group : machine_.state().groups) {
        if (locals_[group.local].status == Status::running) {
            add_sides(group);
        }
    }
    const auto racer_of = [](const Side& side) {
        return Racer{side.group->local, side.pause, side.access->step};
    };
    std::uint32_t nearest = none;
    for (const Side& writer : sides_) {
        if (!writer.access->writes) {
            continue;
        }
        work_ += sides_.size();
        for (const Side& other : sides_) {
            const std::uint32_t distance = writer.distance + other.distance;
            if (other.access->goal == writer.access->goal && distance <= nearest &&
                (writer.access->plain || other.access->plain) &&
                (writer.group != other.group || writer.group->count > 1)) {
                if (distance < std::exchange(nearest, distance)) {
                    races_.clear();
                }
                races_.push_back({writer.access->goal, racer_of(writer), racer_of(other)});
            }
        }
    }
    return races_;
}

}  // namespace plait::search
