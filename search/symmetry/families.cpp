#include "search/symmetry/families.hpp"

#include <map>
#include <numeric>

#include "search/dependence.hpp"

namespace plait::search {

namespace {

/// Single threads whose code is of one size.
std::vector<std::vector<ClassId>> find_lookalikes(const Program& program) {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<ClassId>> by_size;
    for (ClassId id = 1; id < program.classes.size(); ++id) {
        const ThreadClass& thread_class = program.classes[id];
        if (thread_class.members.size() == 1 && !thread_class.only_reads &&
            !thread_class.code.instructions.empty()) {
            by_size[{thread_class.code.blocks.size(), thread_class.code.instructions.size()}]
                .push_back(id);
        }
    }
    std::vector<std::vector<ClassId>> groups;
    for (auto& [size, classes] : by_size) {
        if (classes.size() > 1) {
            groups.push_back(std::move(classes));
        }
    }
    return groups;
}

/// For each class, in the order of its code: the addresses that the others' code does not have.
std::vector<std::vector<Word>> find_own_addresses(const Program& program,
                                                  const std::vector<ClassId>& classes) {
    std::vector<std::vector<Word>> addresses;
    std::map<Word, std::size_t> users;
    for (const ClassId class_id : classes) {
        const Code& code = program.classes[class_id].code;
        addresses.emplace_back();
        for (Register each = 0; each < code.initial.size(); ++each) {
            if (code.is_constant[each] && code.initial[each] >= AddressRanges::lowest &&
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

/// The addresses that the code of only one class has, but for the main thread's; each with that.
std::map<Word, ClassId> find_landmarks(const Program& program) {
    std::vector<ClassId> classes(program.classes.size() - 1);
    std::iota(classes.begin(), classes.end(), 1);
    std::map<Word, ClassId> landmarks;
    for (ClassId class_id = 1;
         const std::vector<Word>& own : find_own_addresses(program, classes)) {
        for (const Word address : own) {
            landmarks.emplace(address, class_id);
        }
        ++class_id;
    }
    return landmarks;
}

/// A wrong guess costs only the symmetry, since all code is then matched under it.
bool guess_ranges(Program& program, const std::vector<ClassId>& classes, Member first_member) {
    constexpr Word largest_range = 1 << 16;
    const std::vector<std::vector<Word>> addresses = find_own_addresses(program, classes);
    if (std::ranges::any_of(addresses, [&](const std::vector<Word>& own) {
            return own.size() != addresses[0].size();
        })) {
        return false;
    }
    const std::map<Word, ClassId> landmarks = find_landmarks(program);
    std::vector<AddressRanges::AddressRange> ranges;
    std::uint32_t kind = 0;
    for (std::size_t index = 0; index < addresses[0].size(); ++index) {
        if (std::ranges::any_of(ranges, [&](const AddressRanges::AddressRange& range) {
                return addresses[0][index] - range.first < range.size;
            })) {
            continue;
        }
        const auto [low, high] = std::minmax(addresses[0][index], addresses[1][index]);
        Word size = std::min(high - low, largest_range);
        // Other threads may have the elements in between.
        for (Member member = 0; member < classes.size(); ++member) {
            const Word first = addresses[member][index];
            const auto next =
                std::find_if(landmarks.upper_bound(first), landmarks.end(),
                             [&](const auto& each) { return each.second != classes[member]; });
            size = next != landmarks.end() ? std::min(size, next->first - first) : size;
        }
        for (Member member = 0; member < classes.size(); ++member) {
            ranges.push_back({addresses[member][index], size, first_member + member, kind});
        }
        ++kind;
    }
    return program.address_ranges.add(std::move(ranges));
}

/// States must keep a shared variable for as long as they keep its image.
bool keeps_variables_alike(const Program& program, const Pages& pages, const Swap& swap,
                           Families& families) {
    const auto last_read_by_main = [&](SharedVariable variable) {
        const std::vector<Prefix>& readers = program.readers[variable];
        const bool reads =
            !readers.empty() && readers[0].class_id == 0 && readers[0].last >= families.quiet_from;
        return reads ? readers[0].last : none;
    };
    for (SharedVariable variable = 0; variable < swap.variables.size(); ++variable) {
        const SharedVariable image = swap.variables[variable];
        if (image == none || image == variable) {
            continue;
        }
        if ((pages.index_of(variable) == none) != (pages.index_of(image) == none) ||
            (last_read_by_main(variable) == none) != (last_read_by_main(image) == none)) {
            return false;
        }
        families.quiet_until = std::min(families.quiet_until, last_read_by_main(variable));
    }
    return true;
}

bool is_worth_matching(const Program& program, const std::vector<std::vector<ClassId>>& groups) {
    constexpr std::uint64_t most_matched_instructions = 2'000'000;
    constexpr std::uint32_t laps_worth_rolling = 8;
    std::uint64_t instructions = program.initial.size();
    for (const ThreadClass& thread_class : program.classes) {
        instructions += thread_class.code.instructions.size();
        if (std::ranges::any_of(thread_class.repeats, [](const Repeat& repeat) {
                return repeat.laps >= laps_worth_rolling;
            })) {
            return false;
        }
    }
    std::uint64_t members = 0;
    for (const std::vector<ClassId>& group : groups) {
        members += group.size();
    }
    return members > 0 && members * instructions <= most_matched_instructions;
}

void prepare(Program& program) {
    program.is_relaxed = program.swaps_ids = true;
    for (ThreadClass& thread_class : program.classes) {
        thread_class.repeats.clear();
        for (Block& block : thread_class.code.blocks) {
            block.bounds_lap = false;
        }
        // Only `evaluate` checks that arithmetic keeps addresses within their ranges.
        for (Instruction& instruction : thread_class.code.instructions) {
            if (group_of(instruction.opcode) == OpcodeGroup::computation &&
                !is_one_of(instruction.opcode, {Opcode::copy, Opcode::select, Opcode::equal}) &&
                std::max(instruction.width, instruction.operand_width) > 32) {
                instruction.opcode = Opcode::evaluate;
            }
        }
    }
}

}  // namespace

std::vector<ClassId> Families::family_of(ClassId class_id) const {
    auto first = std::ranges::find(members, class_id) - members.begin();
    if (first == std::ssize(members)) {
        return {class_id};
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
    const std::vector<std::vector<ClassId>> groups = find_lookalikes(program);

    if (!program.shifts.empty() || !is_worth_matching(program, groups)) {
        return {};
    }
    Families families;
    for (const std::vector<ClassId>& classes : groups) {
        if (!guess_ranges(program, classes, count(families.members))) {
            continue;
        }
        for (const ClassId& class_id : classes) {
            Swap swap{count(families.members), class_id,
                      &class_id != &classes.back() ? (&class_id)[1] : class_id};
            const bool holds = swap.first != swap.second && complete_swap(program, swap);
            families.swaps.push_back(holds ? std::optional(std::move(swap)) : std::nullopt);
            families.members.push_back(class_id);
        }
    }
    const auto has_swaps = [&] {
        return std::ranges::any_of(families.swaps, &std::optional<Swap>::has_value);
    };
    if (has_swaps()) {
        families.quiet_from = find_quiet_start(program);
    }
    for (std::optional<Swap>& swap : families.swaps) {
        if (swap && !keeps_variables_alike(program, pages, *swap, families)) {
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
