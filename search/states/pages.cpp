#include "search/states/pages.hpp"

#include <bit>

namespace plait::search {

Pages::Pages(const Program& program) : slots_(program.initial.size(), none) {
    constexpr std::size_t most_unpaged_slots = 6;
    std::vector<bool> changes(slots_.size());
    for (const Role& role : program.roles) {
        for (const Instruction& instruction : role.code.instructions) {
            if (instruction.opcode >= Opcode::store && instruction.opcode <= Opcode::arrive) {
                changes[instruction.target] = true;
            }
        }
    }
    for (Place place = 0; place < slots_.size(); ++place) {
        if (changes[place] && (!program.readers[place].empty() || !program.reductions.dead_cells)) {
            slots_[place] = count(places_);
            places_.push_back(place);
        }
    }
    if (places_.size() > most_unpaged_slots) {
        shift_ = std::max(3U, static_cast<unsigned>(std::bit_width(places_.size()) + 1) / 2);
    }
    for (std::uint32_t page = 0; std::size_t{page} << shift_ < places_.size(); ++page) {
        std::vector<Word> values(page_size());
        std::ranges::transform(places_in(page), values.begin(),
                               [&](Place place) { return program.initial[place]; });
        initial_.push_back(word_for(values));
    }
}

}  // namespace plait::search
