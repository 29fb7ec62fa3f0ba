#include "search/races/next_races.hpp"

namespace plait::search {

NextRaces::NextRaces(const Program& program, const Locals& locals, Machine& machine)
    : program_(program), locals_(locals), machine_(machine) {}

void NextRaces::add_sides(std::uint32_t index, const std::vector<bool>& is_reached) {
    const Group& group = machine_.state().groups[index];
    const Local& local = locals_[group.local];
    const Code& code = program_.classes[local.class_id].code;
    const bool is_in_region = code.blocks[local.step].only_races;
    std::uint32_t distance = 0;
    const auto add = [&](StepId pause) {
        for (const RaceSide& side : code.blocks[pause].sides.of(code.sides)) {
            // A region's accesses are made on the way to its later ones, so they always count.
            if (is_in_region || !is_reached[side.goal]) {
                sides_.push_back({&side, &group, pause, distance});
            }
        }
        ++distance;
    };
    add(local.step);
    if (is_in_region) {
        std::ranges::for_each(machine_.region(machine_.transition_of(index)), add);
    }
}

const std::vector<NextRaces::Race>& NextRaces::find(const std::vector<bool>& is_reached) {
    sides_.clear();
    races_.clear();
    const std::vector<Group>& groups = machine_.state().groups;
    for (std::uint32_t index = 0; index < groups.size(); ++index) {
        if (locals_[groups[index].local].status == Status::running) {
            add_sides(index, is_reached);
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
