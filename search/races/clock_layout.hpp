#pragma once

#include <vector>

#include "search/symmetry/families.hpp"

namespace plait::search {

/// Where things lie in a state's clocks. A clock has a bit for each *component*: the accesses by
/// which one class sets one mark.
///
/// The first clock has learnt nothing. Then comes one for each carrier, and then each group's own.
struct ClockLayout {
    /// What a swap of ids exchanges.
    struct Renaming {
        std::vector<std::pair<std::uint32_t, std::uint32_t>> components;
        std::vector<std::pair<std::uint32_t, std::uint32_t>> clocks;
    };

    /// Empty unless the program merges clocks. Throws TooLarge if they would be too large to pay.
    ClockLayout(const Program& program, const Families& families);

    std::size_t words_per_clock = 0;
    std::uint32_t first_own_clock = 1;
    std::uint32_t clocks_per_group = 1;
    /// By shared variable.
    std::vector<std::uint32_t> clock_of;
    std::vector<Few<std::uint32_t>> components_of;
    /// By class, if it has several members: a clock with the components of their accesses.
    std::vector<std::vector<Word>> components_by;
    /// By class and `mark` instruction.
    std::vector<std::vector<std::uint32_t>> component_at;
    /// By member.
    std::vector<Renaming> renamings;
};

}  // namespace plait::search
