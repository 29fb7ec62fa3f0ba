#include "search/races/clock_layout.hpp"

#include <map>

#include "search/races/clock_code.hpp"

namespace plait::search {

namespace {

using Lane = std::pair<Place, RoleId>;
using LaneNumbers = std::map<Lane, std::uint32_t>;

/// At most one reader runs, so they can all share their lanes.
Lane lane_for(const Program& program, RoleId role, const Instruction& mark) {
    return {mark.target, program.roles[role].only_reads ? none : role};
}

Place image_of(Place place, const Swap& swap) {
    return swap.places[place] != none ? swap.places[place] : place;
}

Lane image_of(Lane lane, const Swap& swap) {
    return {image_of(lane.first, swap), swap.image_of(lane.second)};
}

/// Swaps do not keep the main thread's code, so its lanes may lack images.
LaneNumbers number_lanes(const Program& program, const Families& families) {
    std::vector<Lane> pending;
    for (RoleId role = 0; role < program.roles.size(); ++role) {
        for (const Instruction& instruction : program.roles[role].code.instructions) {
            if (instruction.opcode == Opcode::mark) {
                pending.push_back(lane_for(program, role, instruction));
            }
        }
    }
    LaneNumbers lanes;
    while (!pending.empty()) {
        const Lane lane = pending.back();
        pending.pop_back();
        if (!lanes.try_emplace(lane).second) {
            continue;
        }
        for (const std::optional<Swap>& swap : families.swaps) {
            if (swap) {
                pending.push_back(image_of(lane, *swap));
            }
        }
    }
    for (std::uint32_t next = 0; auto& [lane, number] : lanes) {
        number = next++;
    }
    return lanes;
}

ClockLayout::Renaming renaming_for(const Swap& swap, const LaneNumbers& lanes,
                                   const std::vector<std::uint32_t>& clock_of) {
    ClockLayout::Renaming renaming;
    for (const auto& [lane, number] : lanes) {
        if (const std::uint32_t image = lanes.at(image_of(lane, swap)); number < image) {
            renaming.lanes.emplace_back(number, image);
        }
    }
    for (Place place = 0; place < clock_of.size(); ++place) {
        if (const std::uint32_t image = clock_of[image_of(place, swap)];
            clock_of[place] < image && image != none) {
            renaming.clocks.emplace_back(clock_of[place], image);
        }
    }
    return renaming;
}

}  // namespace

ClockLayout::ClockLayout(const Program& program, const Families& families) {
    constexpr std::size_t most_words = 4096;
    if (!program.merges_clocks) {
        return;
    }
    const LaneNumbers lanes = number_lanes(program, families);
    words_per_clock = lanes.size() / 64 + 1;
    lanes_of.resize(program.initial.size());
    for (const auto& [lane, number] : lanes) {
        Range& range = lanes_of[lane.first];
        range = {range.end == 0 ? number : range.first, number + 1};
    }
    clock_of.assign(program.initial.size(), none);
    for (RoleId role = 0; role < program.roles.size(); ++role) {
        lane_at.emplace_back();
        for (const Instruction& instruction : program.roles[role].code.instructions) {
            const Opcode opcode = instruction.opcode;
            lane_at[role].push_back(
                opcode == Opcode::mark ? lanes.at(lane_for(program, role, instruction)) : none);
            if (opcode >= Opcode::learn && opcode <= Opcode::lose &&
                clock_of[instruction.target] == none) {
                clock_of[instruction.target] = first_own_clock++;
            }
            if (opcode == Opcode::recall || (opcode >= Opcode::learn && opcode <= Opcode::lose &&
                                             instruction.amount != knows_clock)) {
                clocks_per_group = collected_clock + 1;
            }
        }
    }
    if (words_per_clock * (first_own_clock + clocks_per_group * program.roles.size()) >
        most_words) {
        throw TooLarge{};
    }
    for (const std::optional<Swap>& swap : families.swaps) {
        renamings.push_back(swap ? renaming_for(*swap, lanes, clock_of) : Renaming{});
    }
}

}  // namespace plait::search
