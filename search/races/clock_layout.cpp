#include "search/races/clock_layout.hpp"

#include <map>
#include <ranges>

#include "search/races/clock_code.hpp"
#include "search/races/phases.hpp"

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
ComponentNumbers number_components(const Program& program, const Families& families,
                                   const std::vector<Lifetime>& lifetimes) {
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
    std::vector<Lifetime> of_components;
    for (const auto& [component, number] : components) {
        of_components.push_back(lifetimes[component.mark]);
    }
    std::ranges::copy(assign_places(of_components), std::views::values(components).begin());
    return components;
}

/// By shared variable: `none`, or the clock of a carrier.
std::vector<std::uint32_t> number_clocks(const Program& program,
                                         const std::vector<Lifetime>& lifetimes) {
    std::set<SharedVariable> carriers;
    for (const ThreadClass& thread_class : program.classes) {
        for (const Instruction& instruction : thread_class.code.instructions) {
            if (group_of(instruction.opcode) == OpcodeGroup::carrier) {
                carriers.insert(instruction.target);
            }
        }
    }
    for (const WeakLayout::Location& location : program.weak.locations) {
        carriers.insert(location.carrier);
    }
    carriers.erase(none);
    std::vector<Lifetime> of_carriers;
    std::ranges::transform(carriers, std::back_inserter(of_carriers),
                           [&](SharedVariable carrier) { return lifetimes[carrier]; });
    std::vector<std::uint32_t> clock_of(lifetimes.size(), none);
    for (auto carrier = carriers.begin(); const std::uint32_t place : assign_places(of_carriers)) {
        clock_of[*carrier++] = 1 + place;
    }
    return clock_of;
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
    constexpr std::size_t most_words = 16384;
    if (!program.merges_clocks) {
        return;
    }
    // Swaps rename clocks and components one for one, and old stores keep clocks of their own.
    const std::vector<Lifetime> lifetimes =
        program.reductions.phases && !program.swaps_ids && !program.problem.is_weak()
            ? find_lifetimes(program)
            : std::vector<Lifetime>(program.initial.size());
    const ComponentNumbers components = number_components(program, families, lifetimes);
    words_per_clock = 1;
    components_of.resize(program.initial.size());
    for (const auto& [component, number] : components) {
        components_of[component.mark].push_back(number);
        words_per_clock = std::max<std::size_t>(words_per_clock, number / 64 + 1);
    }
    components_by.resize(program.classes.size());
    for (const auto& [component, number] : components) {
        if (component.class_id != none && program.classes[component.class_id].members.size() > 1) {
            std::vector<Word>& bits = components_by[component.class_id];
            bits.resize(words_per_clock);
            bits[number / 64] |= Word{1} << number % 64;
        }
    }
    clock_of = number_clocks(program, lifetimes);
    for (const std::uint32_t clock : clock_of) {
        first_own_clock = clock != none ? std::max(first_own_clock, clock + 1) : first_own_clock;
    }
    for (ClassId class_id = 0; class_id < program.classes.size(); ++class_id) {
        component_at.emplace_back();
        for (const Instruction& instruction : program.classes[class_id].code.instructions) {
            const Opcode opcode = instruction.opcode;
            component_at[class_id].push_back(
                opcode == Opcode::mark
                    ? components.at(component_for(program, class_id, instruction))
                    : none);
            const bool uses_carrier = group_of(opcode) == OpcodeGroup::carrier;
            if (opcode == Opcode::recall || (uses_carrier && instruction.amount != knows_clock)) {
                clocks_per_group = collected_clock + 1;
            }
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
