#include "search/states/pages.hpp"

#include <bit>

namespace plait::search {

Pages::Pages(const Program& program) : indices_(program.initial.size(), none) {
    constexpr std::size_t most_unpaged_variables = 6;
    std::vector<bool> changes(indices_.size());
    for (const ThreadClass& thread_class : program.classes) {
        for (const Instruction& instruction : thread_class.code.instructions) {
            if (changes_target(instruction.opcode)) {
                changes[instruction.target] = true;
            }
        }
    }
    for (SharedVariable variable = 0; variable < indices_.size(); ++variable) {
        if (changes[variable] &&
            (!program.readers[variable].empty() || !program.reductions.dead_cells)) {
            indices_[variable] = count(variables_);
            variables_.push_back(variable);
        }
    }
    if (variables_.size() > most_unpaged_variables) {
        shift_ = std::max(3U, static_cast<unsigned>(std::bit_width(variables_.size()) + 1) / 2);
    }
    for (std::uint32_t page = 0; std::size_t{page} << shift_ < variables_.size(); ++page) {
        std::vector<Word> values(page_size());
        std::ranges::transform(variables_in(page), values.begin(),
                               [&](SharedVariable variable) { return program.initial[variable]; });
        initial_.push_back(word_for(values));
    }
}

}  // namespace plait::search
