#include "search/races/clock_layout.hpp"

#include <map>

#include "search/races/clock_code.hpp"

namespace plait::search {

namespace {

struct Component {
    SharedVariable mark;
    ClassId class_id;
    runtime::SiteId site;

    auto operator<=>(const Component&) const = default;
};
using ComponentNumbers = std::map<Component, std::uint32_t>;

/// At most one reader runs, so they can all share their components. The clocks of sets join more
/// ways, and make up for that by telling sites apart.
Component component_for(const Program& program, ClassId class_id, const Instruction& mark) {
    const Problem& problem = program.problem;
    return {mark.target, program.classes[class_id].only_reads ? none : class_id,
            program.in_sets ? (*problem.graph)[problem[{class_id, mark.step}].node].site : 0};
}

SharedVariable image_of(SharedVariable variable, const Swap& swap) {
    return swap.variables[variable] != none ? swap.variables[variable] : variable;
}

Component image_of(Component component, const Swap& swap) {
    return {image_of(component.mark, swap), swap.image_of(component.class_id), component.site};
}

/// Swaps do not keep the main thread's code, so its components may lack images.
ComponentNumbers number_components(const Program& program, const Families& families) {
    std::vector<Component> pending;
    for (ClassId class_id = 0; class_id < program.classes.size(); ++class_id) {
        for (const Instruction& instruction : program.classes[class_id].code.instructions) {
            if (instruction.opcode == Opcode::mark) {
                pending.push_back(component_for(program, class_id, instruction));
            }
        }
    }
    ComponentNumbers components;
    while (!pending.empty()) {
        const Component component = pending.back();
        pending.pop_back();
        if (!components.try_emplace(component).second) {
            continue;
        }
        for (const std::optional<Swap>& swap : families.swaps) {
            if (swap) {
                pending.push_back(image_of(component, *swap));
            }
        }
    }
    for (std::uint32_t next = 0; auto& [component, number] : components) {
        number = next++;
    }
    return components;
}

ClockLayout::Renaming renaming_for(const Swap& swap, const ComponentNumbers& components,
                                   const std::vector<std::uint32_t>& clock_of) {
    ClockLayout::Renaming renaming;
    for (const auto& [component, number] : components) {
        if (const std::uint32_t image = components.at(image_of(component, swap)); number < image) {
            renaming.components.emplace_back(number, image);
        }
    }
    for (SharedVariable variable = 0; variable < clock_of.size(); ++variable) {
        if (const std::uint32_t image = clock_of[image_of(variable, swap)];
            clock_of[variable] < image && image != none) {
            renaming.clocks.emplace_back(clock_of[variable], image);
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
    const ComponentNumbers components = number_components(program, families);
    words_per_clock = components.size() / 64 + 1;
    components_of.resize(program.initial.size());
    for (const auto& [component, number] : components) {
        Range& range = components_of[component.mark];
        range = {range.end == 0 ? number : range.first, number + 1};
    }
    clock_of.assign(program.initial.size(), none);
    for (ClassId class_id = 0; class_id < program.classes.size(); ++class_id) {
        component_at.emplace_back();
        for (const Instruction& instruction : program.classes[class_id].code.instructions) {
            const Opcode opcode = instruction.opcode;
            component_at[class_id].push_back(
                opcode == Opcode::mark
                    ? components.at(component_for(program, class_id, instruction))
                    : none);
            const bool uses_carrier = group_of(opcode) == OpcodeGroup::carrier;
            if (uses_carrier && clock_of[instruction.target] == none) {
                clock_of[instruction.target] = first_own_clock++;
            }
            if (opcode == Opcode::recall || (uses_carrier && instruction.amount != knows_clock)) {
                clocks_per_group = collected_clock + 1;
            }
        }
    }
    for (const WeakLayout::Location& location : program.weak.locations) {
        if (location.carrier != none && clock_of[location.carrier] == none) {
            clock_of[location.carrier] = first_own_clock++;
        }
    }
    if (words_per_clock * (first_own_clock + clocks_per_group * program.classes.size()) >
        most_words) {
        throw TooLarge{};
    }
    for (const std::optional<Swap>& swap : families.swaps) {
        renamings.push_back(swap ? renaming_for(*swap, components, clock_of) : Renaming{});
    }
}

}  // namespace plait::search
