#include "search/symmetry/families.hpp"

#include <map>

#include "search/rivals.hpp"

namespace plait::search {

namespace {

/// Single threads whose code is of one size.
std::vector<std::vector<RoleId>> find_lookalikes(const Program& program) {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<RoleId>> by_size;
    for (RoleId id = 1; id < program.roles.size(); ++id) {
        const Role& role = program.roles[id];
        if (role.members.size() == 1 && !role.only_reads && !role.code.instructions.empty()) {
            by_size[{role.code.blocks.size(), role.code.instructions.size()}].push_back(id);
        }
    }
    std::vector<std::vector<RoleId>> groups;
    for (auto& [size, roles] : by_size) {
        if (roles.size() > 1) {
            groups.push_back(std::move(roles));
        }
    }
    return groups;
}

/// For each role, in the order of its code: the addresses that the others' code does not have.
std::vector<std::vector<Word>> find_own_addresses(const Program& program,
                                                  const std::vector<RoleId>& roles) {
    std::vector<std::vector<Word>> addresses;
    std::map<Word, std::size_t> users;
    for (const RoleId role : roles) {
        const Code& code = program.roles[role].code;
        addresses.emplace_back();
        for (Register each = 0; each < code.initial.size(); ++each) {
            if (code.is_constant[each] && code.initial[each] >= Plots::lowest &&
                code.initial[each] < Values::top_bit / 2) {
                addresses.back().push_back(code.initial[each]);
                ++users[code.initial[each]];
            }
        }
    }
    for (std::vector<Word>& own : addresses) {
        std::erase_if(own, [&](Word address) { return users[address] > 1; });
    }
    return addresses;
}

/// A wrong guess costs only the symmetry, since all code is then matched under it.
bool guess_plots(Program& program, const std::vector<RoleId>& roles, Member first_member) {
    constexpr Word largest_plot = 1 << 16;
    const std::vector<std::vector<Word>> addresses = find_own_addresses(program, roles);
    if (std::ranges::any_of(addresses, [&](const std::vector<Word>& own) {
            return own.size() != addresses[0].size();
        })) {
        return false;
    }
    std::vector<Plots::Plot> plots;
    std::uint32_t kind = 0;
    for (std::size_t index = 0; index < addresses[0].size(); ++index) {
        if (std::ranges::any_of(plots, [&](const Plots::Plot& plot) {
                return addresses[0][index] - plot.first < plot.size;
            })) {
            continue;
        }
        const auto [low, high] = std::minmax(addresses[0][index], addresses[1][index]);
        for (Member member = 0; member < roles.size(); ++member) {
            plots.push_back({addresses[member][index], std::min(high - low, largest_plot),
                             first_member + member, kind});
        }
        ++kind;
    }
    return program.plots.add(std::move(plots));
}

/// The step after the main thread's last that can get in another thread's way.
StepId find_quiet_start(const Program& program) {
    StepId quiet = program.roles[0].creates_until;
    Rivals rivals(program);
    for (RoleId role = 1; role < program.roles.size(); ++role) {
        const std::vector<Instruction>& instructions = program.roles[role].code.instructions;
        for (std::uint32_t index = 0; index < instructions.size(); ++index) {
            const Opcode opcode = instructions[index].opcode;
            if (opcode < Opcode::load || opcode > Opcode::touch || opcode == Opcode::nest ||
                opcode == Opcode::unlock || opcode == Opcode::arrive) {
                continue;
            }
            const bool writes = opcode == Opcode::touch
                                    ? instructions[index].amount != 0
                                    : opcode != Opcode::load && opcode != Opcode::leave;
            for (const Reach& rival : rivals.of(role, {index, writes})) {
                quiet = rival.role == 0 ? std::max(quiet, rival.last + 1) : quiet;
            }
        }
    }
    return quiet;
}

/// States must keep a place for as long as they keep its image.
bool keeps_places_alike(const Program& program, const Pages& pages, const Swap& swap,
                        Families& families) {
    const auto last_read_by_main = [&](Place place) {
        const std::vector<Reach>& readers = program.readers[place];
        const bool reads =
            !readers.empty() && readers[0].role == 0 && readers[0].last >= families.quiet_from;
        return reads ? readers[0].last : none;
    };
    for (Place place = 0; place < swap.places.size(); ++place) {
        const Place image = swap.places[place];
        if (image == none || image == place) {
            continue;
        }
        if ((pages.slot_of(place) == none) != (pages.slot_of(image) == none) ||
            (last_read_by_main(place) == none) != (last_read_by_main(image) == none)) {
            return false;
        }
        families.quiet_until = std::min(families.quiet_until, last_read_by_main(place));
    }
    return true;
}

bool is_worth_matching(const Program& program, const std::vector<std::vector<RoleId>>& groups) {
    constexpr std::uint64_t most_matched_instructions = 2'000'000;
    constexpr std::uint32_t laps_worth_rolling = 8;
    std::uint64_t instructions = program.initial.size();
    for (const Role& role : program.roles) {
        instructions += role.code.instructions.size();
        if (std::ranges::any_of(role.repeats, [](const Repeat& repeat) {
                return repeat.laps >= laps_worth_rolling;
            })) {
            return false;
        }
    }
    std::uint64_t members = 0;
    for (const std::vector<RoleId>& group : groups) {
        members += group.size();
    }
    return members > 0 && members * instructions <= most_matched_instructions &&
           !program.leaves_out_lockers;
}

void prepare(Program& program) {
    program.is_relaxed = program.swaps_ids = true;
    for (Role& role : program.roles) {
        role.repeats.clear();
        for (Block& block : role.code.blocks) {
            block.bounds_lap = false;
        }
        // Only `evaluate` checks that arithmetic keeps addresses within their plots.
        for (Instruction& instruction : role.code.instructions) {
            if (instruction.opcode >= Opcode::add && instruction.opcode <= Opcode::truncate &&
                std::max(instruction.width, instruction.operand_width) > 32) {
                instruction.opcode = Opcode::evaluate;
            }
        }
    }
}

}  // namespace

std::vector<RoleId> Families::family_of(RoleId role) const {
    auto first = std::ranges::find(members, role) - members.begin();
    if (first == std::ssize(members)) {
        return {role};
    }
    auto last = first;
    while (first > 0 && swaps[first - 1]) {
        --first;
    }
    while (swaps[last]) {
        ++last;
    }
    return {members.begin() + first, members.begin() + last + 1};
}

Families find_families(Program& program, const Pages& pages) {
    const std::vector<std::vector<RoleId>> groups = find_lookalikes(program);
    if (!is_worth_matching(program, groups)) {
        return {};
    }
    Families families;
    for (const std::vector<RoleId>& roles : groups) {
        if (!guess_plots(program, roles, count(families.members))) {
            continue;
        }
        for (const RoleId& role : roles) {
            Swap swap{count(families.members), role, &role != &roles.back() ? (&role)[1] : role};
            const bool holds = swap.first != swap.second && complete_swap(program, swap);
            families.swaps.push_back(holds ? std::optional(std::move(swap)) : std::nullopt);
            families.members.push_back(role);
        }
    }
    const auto has_swaps = [&] {
        return std::ranges::any_of(families.swaps, &std::optional<Swap>::has_value);
    };
    if (has_swaps()) {
        families.quiet_from = find_quiet_start(program);
    }
    for (std::optional<Swap>& swap : families.swaps) {
        if (swap && !keeps_places_alike(program, pages, *swap, families)) {
            swap.reset();
        }
    }
    if (!has_swaps()) {
        return {};
    }
    prepare(program);
    return families;
}

}  // namespace plait::search
